import { type Message, msg } from '../../text/message.ts';
import type { Step } from '../schema/steps.ts';
import type { PlacedStep } from '../tree.ts';
import { type Findings, type Path, problem, type Subject, unknownStep, warning } from './rule.ts';

interface Jump {
  target: string;
  path: Path;
  mayGoBack: boolean;
}

export function* checkJumps(subject: Subject): Findings {
  for (const placed of subject.places) {
    const { step, path } = placed;
    if (step.skippable === false && 'on_failure' in step && step.on_failure === 'skip') {
      yield problem([...path, 'on_failure'], msg('definition.skipForbidden'));
    }
    if (step.type === 'for_each' && step.on_failure !== 'stop') {
      yield warning([...path, 'on_failure'], msg('definition.loopOnFailure'));
    }
    // After `end` no step of the list runs, so it needs no check and passes no approval.
    for (const jump of jumpsOf(step).filter(({ target }) => target !== 'end')) {
      const at = [...path, ...jump.path];
      const fault = jumpFault(jump, placed, subject);
      if (fault) yield problem(at, fault);
      else {
        for (const { name } of approvalsPassed(jump, placed)) {
          yield warning(at, msg('definition.approvalJumped', { target: jump.target, name }));
        }
      }
    }
  }
}

function jumpsOf(step: Step): Jump[] {
  const jumps: Jump[] = [];
  if (step.type === 'branch') {
    for (const [index, { goto }] of step.cases.entries()) {
      if (goto) jumps.push({ target: goto, path: ['cases', index, 'goto'], mayGoBack: false });
    }
    if (step.default) jumps.push({ target: step.default, path: ['default'], mayGoBack: false });
  }
  if ('on_failure' in step && typeof step.on_failure === 'object') {
    jumps.push({ target: step.on_failure.goto, path: ['on_failure', 'goto'], mayGoBack: true });
  }
  return jumps;
}

function jumpFault(
  { target, mayGoBack }: Jump,
  { step, siblings }: PlacedStep,
  { byName }: Subject,
): Message | undefined {
  const names = siblings.map(({ name }) => name);
  if (!names.includes(target)) {
    return byName.has(target)
      ? msg('definition.jumpElsewhere', { name: target })
      : unknownStep(target, [...names, 'end']);
  }
  const goesBack = names.indexOf(target) <= siblings.indexOf(step);
  return goesBack && !mayGoBack ? msg('definition.jumpBackward', { name: target }) : undefined;
}

function approvalsPassed({ target }: Jump, { step, siblings }: PlacedStep): Step[] {
  const end = siblings.findIndex(({ name }) => name === target);
  return siblings.slice(siblings.indexOf(step) + 1, end).filter(({ type }) => type === 'approval');
}
