import type { PinnedRun } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import type { ViewContext } from '../context.ts';
import { type Line, phrase } from './words.ts';

/**
 * When the run fails if nobody acts: its pause expires, or the maximum time of one of its `callers` or its own is up.
 * Undefined where the wait ends in another way first.
 */
export function failsAt({ run }: PinnedRun, wait: Wait, callers: PinnedRun[]): number | undefined {
  // An approval or a question lifts its own run's limit, but not a caller's.
  const own = run.status === 'paused' ? [wait.expiresAt, run.limitAt] : [];
  const times = [...own, ...callers.map((caller) => caller.run.limitAt)];
  const time = Math.min(...times.filter((each) => each !== undefined));
  return time < (stateOf(run, wait.step).wakeAt ?? Infinity) ? time : undefined;
}

export function failsAtLine(pinned: PinnedRun, wait: Wait, callers: PinnedRun[], context: ViewContext): Line {
  const time = failsAt(pinned, wait, callers);
  return time === undefined ? [] : phrase(context, 'views.failsAt', { time: { time } });
}
