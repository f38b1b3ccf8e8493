import { Refusal } from '../core/refusal.ts';
import type { StepOf } from '../definition/schema/steps.ts';
import type { People } from '../definition/schema/values.ts';
import { placesByName } from '../definition/tree.ts';
import { type Message, msg } from '../text/message.ts';
import type { Participant } from './events.ts';
import { definitionOf, type PinnedRun } from './plan.ts';
import { type RunState, stateOf } from './run-state.ts';
import type { Gate } from './step-state.ts';

type Approval = StepOf<'approval'>;

/** Those whom an approval names at present. */
export function approversOf(step: Approval, escalated: boolean): People {
  if (!escalated || !step.escalate_to) return step.approvers;
  return {
    roles: [...new Set([...step.approvers.roles, ...step.escalate_to.roles])],
    members: [...new Set([...step.approvers.members, ...step.escalate_to.members])],
  };
}

function isAmong({ roles, members }: People, { actor, role }: Pick<Participant, 'actor' | 'role'>): boolean {
  return actor.kind === 'person' && (roles.includes(role) || members.includes(actor.id));
}

function describePeople({ roles, members }: People): (string | Message)[] {
  return [...roles.map((role) => msg(`engine.role_${role}`)), ...members];
}

/**
 * Refuses anyone who may not decide this approval. Returns false for one who may only because
 * this is a test run. The starter may always say no to their own run.
 */
export function authorizeDecision(
  run: RunState,
  step: Approval,
  people: People,
  who: Participant,
  passes: boolean,
): boolean {
  const { actor, role } = who;
  const { mode, startedBy } = run.header;
  const approvers = describePeople(people);
  if (actor.kind !== 'person') throw forbidden(msg('engine.programCannotDecide'));
  if (role !== 'admin' && role !== 'editor') throw forbidden(msg('engine.roleCannotDecide', { approvers }));

  const isOpenTest = mode === 'test' && !step.restrict_in_test;
  const isSelf = passes && !step.allow_self && startedBy.kind === 'person' && startedBy.id === actor.id;
  if (isAmong(people, who) && !isSelf) return true;
  if (isOpenTest) return false;
  throw forbidden(msg(isSelf ? 'engine.notOwnRun' : 'engine.notApprover', { step: step.name, approvers }));
}

/** Refuses anyone who may not skip past these approvals. Returns whether each of them names this person. */
export function authorizeBypass(pinned: PinnedRun, gates: readonly Gate[], who: Participant): boolean {
  const { run } = pinned;
  const verdicts = gates.map((gate) => {
    const step = placesByName(definitionOf(pinned, gate.runbook)).get(gate.step)?.step;
    if (step?.type !== 'approval') throw new Error(`${gate.runbook} has no approval ${gate.step}.`);
    const escalated = gate.runbook === run.header.runbook && stateOf(run, step).question?.escalated === true;
    const people = approversOf(step, escalated);
    if (step.skippable === false) throw notSkippable(step.name);
    if (step.skippable) return isAmong(people, who);
    if (step.quorum > 1)
      throw forbidden(msg('engine.quorumCannotBeSkipped', { step: step.name, quorum: step.quorum }));
    return authorizeDecision(run, step, people, who, true);
  });
  return !verdicts.includes(false);
}

export function notSkippable(step: string): Refusal {
  return forbidden(msg('engine.notSkippable', { step }));
}

export function authorizeAnswer({ who: people }: StepOf<'ask'>, who: Participant): void {
  if (people ? isAmong(people, who) : who.mayRun) return;
  throw forbidden(
    people ? msg('engine.notAsked', { people: describePeople(people) }) : msg('engine.cannotAnswer'),
  );
}

function forbidden(reason: Message): Refusal {
  return new Refusal('forbidden', reason);
}
