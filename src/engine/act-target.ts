import { Refusal } from '../core/refusal.ts';
import type { Step } from '../definition/schema/steps.ts';
import { placesByName } from '../definition/tree.ts';
import { type Message, msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import type { Act } from './events.ts';
import { definitionOf, type PinnedRun, placeOf } from './plan.ts';
import { type RunState, stateOf } from './run-state.ts';

/** The step that an act is meant for, provided that the run still waits at that very attempt. */
export function targetOf(pinned: PinnedRun, act: Act): Step {
  const { run } = pinned;
  const places = placesByName(definitionOf(pinned));
  if (act.step !== undefined && !places.has(act.step)) {
    const problem = msg('engine.noSuchStep', { number: run.header.number, step: act.step });
    throw new Refusal('not_found', withSuggestion(problem, act.step, places.keys()));
  }
  if (!run.wait || run.ending) throw tooLate(pinned, act, act.step);

  const { step, parent } = placeOf(pinned, run.wait.step);
  const named = act.step ?? step.name;
  const isCurrent = act.attempt === undefined || act.attempt === stateOf(run, named).attempt;
  if (!isCurrent || (named !== step.name && named !== parent?.name)) throw tooLate(pinned, act, named);
  return step;
}

/** Says who got there first, or else what the run is doing instead. */
export function tooLate({ run }: PinnedRun, act: Act, step = lastActedOn(run)): Refusal {
  const { number } = run.header;
  const now = msg(`engine.is_${run.status}`, { number });
  const cancelledBy = run.ending?.by;
  if (cancelledBy) return conflict(msg('engine.alreadyCancelled', { by: cancelledBy.id, number }));

  const state = step === undefined || act.action === 'cancel' ? undefined : stateOf(run, step);
  if (step === undefined || !state) return conflict(msg(`engine.cannot_${act.action}`, { now }));
  if (state.cause === 'expired') return conflict(msg('engine.alreadyExpired', { step, now }));
  if (!state.lastAct) return conflict(msg(`engine.cannot_${act.action}`, { now }));
  return conflict(msg(`engine.already_${state.lastAct.action}`, { by: state.lastAct.by.id, step, now }));
}

export function conflict(reason: Message): Refusal {
  return new Refusal('conflict', reason);
}

function lastActedOn(run: RunState): string | undefined {
  return [...run.steps].findLast(([, state]) => state.lastAct)?.[0];
}
