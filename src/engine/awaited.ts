import type { Role } from '../core/actor.ts';
import { approversOf } from './authority.ts';
import { type PinnedRun, placeOf } from './plan.ts';
import { stateOf } from './run-state.ts';

const MAY_RUN: readonly Role[] = ['admin', 'editor', 'worker'];

/** The roles and e-mail addresses among which are all whom a run waits for, so that a list can be narrowed to them. */
export function awaitedPeople(pinned: PinnedRun): readonly string[] | undefined {
  const { wait, status, header } = pinned.run;
  if (!wait) return undefined;
  const { kind, id: starter } = header.startedBy;
  if (status === 'paused') return kind === 'person' ? [starter] : MAY_RUN;

  const { step } = placeOf(pinned, wait.step);
  const escalated = stateOf(pinned.run, step).question?.escalated === true;
  const people = step.type === 'approval' ? approversOf(step, escalated) : step.type === 'ask' && step.who;
  if (!people) return MAY_RUN;
  return [...people.roles, ...people.members, ...(header.mode === 'test' ? [starter] : [])];
}
