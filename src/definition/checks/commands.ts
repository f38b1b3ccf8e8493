import { msg } from '../../text/message.ts';
import { envNameFault } from '../env-names.ts';
import { LIMITS } from '../limits.ts';
import { quoted } from '../listed.ts';
import type { StepOf } from '../schema/steps.ts';
import { bytesOf } from '../size.ts';
import { scriptOf } from '../sources.ts';
import { type Findings, ofType, type Path, problem, type Subject, under, warning } from './rule.ts';

type Command = StepOf<'command' | 'script'>;

const NOT_EC2 = /^(mi-|ecs:|arn:[\w-]+:ecs:)/;
// Go templates, as in `docker ps --format '{{.Names}}'`, are meant for the machine.
const MEANT_AS_TEMPLATE = /\{\{\s*(inputs|steps|ctx|trigger|run)\./;

export function* checkCommands(subject: Subject): Findings {
  const limit = subject.context.maxCommandTimeoutSeconds;
  for (const { step, path } of ofType(subject, 'command', 'script')) {
    if (!subject.isDamaged([...path, 'targets'])) yield* under(path, checkTargets(step));
    yield* under([...path, step.type === 'command' ? 'run' : 'code'], checkScript(scriptOf(step)));
    for (const name of Object.keys(step.env)) {
      const fault = envNameFault(name);
      if (fault) yield problem([...path, 'env', name], fault);
    }
    if (step.timeout > limit) {
      yield problem([...path, 'timeout'], msg('definition.timeoutTooLong', { seconds: step.timeout, limit }));
    }
  }
}

function* checkTargets({ instance, targets }: Command): Findings {
  if ((instance === undefined) === (targets === undefined)) {
    yield problem(['instance'], msg('definition.exactlyOne', { first: 'instance', second: 'targets' }));
  }
  yield* checkInstance(instance, ['instance']);
  if (!targets) return;
  const { ids, tags } = targets;
  if ((ids === undefined) === (tags === undefined)) {
    yield problem(['targets'], msg('definition.exactlyOne', { first: 'ids', second: 'tags' }));
  }
  // No tags at all would match every instance.
  if (tags && Object.keys(tags).length === 0) yield problem(['targets', 'tags'], msg('definition.empty'));
  for (const [name, values] of Object.entries(tags ?? {})) {
    if (Array.isArray(values) && values.length === 0)
      yield problem(['targets', 'tags', name], msg('definition.empty'));
  }
  if (!Array.isArray(ids)) yield* checkInstance(ids, ['targets', 'ids']);
  else for (const [index, id] of ids.entries()) yield* checkInstance(id, ['targets', 'ids', index]);
}

function* checkInstance(id: string | undefined, path: Path): Findings {
  if (id && NOT_EC2.test(id)) yield problem(path, msg('definition.notEc2', { written: quoted(id) }));
}

function* checkScript(script: string): Findings {
  const size = bytesOf(script);
  if (size > LIMITS.scriptBytes)
    yield problem([], msg('definition.scriptTooLarge', { size, limit: LIMITS.scriptBytes }));
  if (MEANT_AS_TEMPLATE.test(script)) yield warning([], msg('definition.scriptNotTemplate'));
}
