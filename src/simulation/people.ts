import { asText, type JsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import type { StepOf } from '../definition/schema/steps.ts';
import type { People } from '../definition/schema/values.ts';
import type { Act, Participant } from '../engine/events.ts';
import { placeOf } from '../engine/plan.ts';
import { msg } from '../text/message.ts';
import { complain, nextMock, type Trial } from './trial.ts';
import type { World } from './world.ts';

const ANYONE: People = { roles: ['admin'], members: [] };

/** Plays those whom an `approval` or `ask` waits for. Where the mock keeps them silent, the wait runs out. */
export function playPeople(trial: Trial, world: World, runId: string, name: string): void {
  const view = world.view(runId);
  const { step } = placeOf(view, name);
  const mock = nextMock(trial, view, name) ?? {};
  try {
    if (step.type === 'approval') for (const act of decisions(step, mock)) world.submit(runId, act);
    if (step.type === 'ask') for (const act of answers(step, mock)) world.submit(runId, act);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(trial, view, name, msg('simulation.actRefused', { step: name, reason: error.reason }));
  }
}

function decisions({ name, approvers, quorum }: StepOf<'approval'>, mock: JsonObject): Act[] {
  const { decision, fail, comment = fail } = mock;
  if (decision === 'expired') return [];
  const rejects = decision === 'rejected' || fail !== undefined;
  const people = someOf(approvers, rejects ? 1 : quorum, mock);
  if (!rejects && people.length < quorum)
    throw new Refusal('invalid', msg('simulation.tooFewApprovers', { step: name, quorum }));
  return people.map((person, index) => ({
    ...actOn(name, person, rejects ? 'reject' : 'approve'),
    comment: comment === undefined || index > 0 ? undefined : asText(comment),
  }));
}

function answers({ name, who = ANYONE }: StepOf<'ask'>, mock: JsonObject): Act[] {
  const { by: _, fail, ...given } = mock;
  if (fail !== undefined) return [];
  return someOf(who, 1, mock).map((person) => ({ ...actOn(name, person, 'answer'), answers: given }));
}

/** Whoever the mock names, then the named members, then made-up holders of a named role. */
function someOf({ roles: [role], members }: People, count: number, { by }: JsonObject): Participant[] {
  const holders = role ? Array.from({ length: count }, (_, index) => `${role}${index + 1}@example.com`) : [];
  const ids = new Set([...(typeof by === 'string' ? [by] : []), ...members, ...holders]);
  return [...ids]
    .slice(0, count)
    .map((id) => ({ actor: { kind: 'person', id }, role: role ?? 'admin', mayRun: true }));
}

function actOn(step: string, person: Participant, action: Act['action']): Act {
  return { type: 'act', action, step, surface: 'cli', ...person };
}
