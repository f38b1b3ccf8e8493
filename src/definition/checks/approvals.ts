import { msg } from '../../text/message.ts';
import type { StepOf } from '../schema/steps.ts';
import type { People } from '../schema/values.ts';
import { type Findings, ofType, type Path, problem, type Subject, under, warning } from './rule.ts';

export function* checkApprovals(subject: Subject): Findings {
  function* checkSomeone(people: People | undefined, path: Path): Findings {
    if (people && people.roles.length + people.members.length === 0 && !subject.isDamaged(path)) {
      yield problem(path, msg('definition.nobodyNamed'));
    }
  }
  for (const { step, path } of ofType(subject, 'ask')) yield* checkSomeone(step.who, [...path, 'who']);
  for (const { step, path } of ofType(subject, 'approval')) {
    yield* checkSomeone(step.approvers, [...path, 'approvers']);
    yield* checkSomeone(step.escalate_to, [...path, 'escalate_to']);
    if (step.quorum > 1) yield* under(path, checkQuorum(step));
    if (step.on_expiry === 'escalate' && !step.escalate_to) {
      yield problem([...path, 'on_expiry'], msg('definition.escalateToMissing'));
    }
    if (step.on_expiry !== 'escalate' && step.escalate_to) {
      yield warning([...path, 'escalate_to'], msg('definition.escalateToUnused'));
    }
    if (step.if !== undefined)
      yield warning([...path, 'if'], msg('definition.approvalConditional', { name: step.name }));
  }
}

function* checkQuorum({
  quorum,
  skippable,
  on_expiry,
  approvers,
  escalate_to,
}: StepOf<'approval'>): Findings {
  if (skippable)
    yield problem(['skippable'], msg('definition.notWithQuorum', { setting: 'skippable: true' }));
  if (on_expiry === 'approve') {
    yield problem(['on_expiry'], msg('definition.notWithQuorum', { setting: 'on_expiry: approve' }));
  }
  const asked = on_expiry === 'escalate' && escalate_to ? [approvers, escalate_to] : [approvers];
  const people = new Set(asked.flatMap(({ members }) => members)).size;
  if (asked.every(({ roles }) => roles.length === 0) && people > 0 && people < quorum) {
    yield problem(['quorum'], msg('definition.quorumUnreachable', { quorum, people }));
  }
}
