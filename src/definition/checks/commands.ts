import { msg } from '../../text/message.ts';
import { envNameFault, notEc2Fault, scriptSizeFault, targetingProblem } from '../commands.ts';
import type { StepOf } from '../schema/steps.ts';
import { scriptOf } from '../sources.ts';
import { type Findings, ofType, problem, problemIf, type Subject, under, warning } from './rule.ts';

type Command = StepOf<'command' | 'script'>;

// Go templates, as in `docker ps --format '{{.Names}}'`, are meant for the machine.
const MEANT_AS_TEMPLATE = /\{\{\s*(inputs|steps|ctx|trigger|run)\./;

export function* checkCommands(subject: Subject): Findings {
  const limit = subject.context.maxCommandTimeoutSeconds;
  for (const { step, path } of ofType(subject, 'command', 'script')) {
    if (!subject.isDamaged([...path, 'targets'])) yield* under(path, checkTargets(step));
    yield* under([...path, step.type === 'command' ? 'run' : 'code'], checkScript(scriptOf(step)));
    for (const name of Object.keys(step.env)) yield* problemIf([...path, 'env', name], envNameFault(name));
    if (step.timeout > limit) {
      yield problem([...path, 'timeout'], msg('definition.timeoutTooLong', { seconds: step.timeout, limit }));
    }
  }
}

function* checkTargets(step: Command): Findings {
  const targeting = targetingProblem(step);
  if (targeting) yield targeting;
  yield* problemIf(['instance'], notEc2Fault(step.instance ?? ''));
  const { ids = [], tags = {} } = step.targets ?? {};
  for (const [name, values] of Object.entries(tags)) {
    if (Array.isArray(values) && values.length === 0)
      yield problem(['targets', 'tags', name], msg('definition.empty'));
  }
  if (!Array.isArray(ids)) yield* problemIf(['targets', 'ids'], notEc2Fault(ids));
  else for (const [index, id] of ids.entries()) yield* problemIf(['targets', 'ids', index], notEc2Fault(id));
}

function* checkScript(script: string): Findings {
  yield* problemIf([], scriptSizeFault(script));
  if (MEANT_AS_TEMPLATE.test(script)) yield warning([], msg('definition.scriptNotTemplate'));
}
