import type { Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import type { Change } from './changes.ts';
import { apply } from './fold.ts';
import type { PinnedRun } from './plan.ts';
import type { Links } from './scope.ts';

/** All that a decision may know of the world. */
export interface Situation extends Links {
  now: number;
  definitions: Definitions;
  pauseExpirySeconds: number;
  /** The process that will send the next request. Without one, the run stops short of it. */
  sender?: string;
}

/** One decision in the making. */
export interface Turn extends Situation, PinnedRun {
  changes: Change[];
  /** The size of the values recorded so far. */
  bytes: number;
  yielded: boolean;
  /** The step that can't go on without a person. */
  blockedAt?: string;
}

export function emit(turn: Turn, change: Change): void {
  turn.changes.push(change);
  apply(turn.run, change, turn.now);
}

/** What a list of steps does with a failure that no `on_failure` handles. */
export type FailurePolicy = 'pause' | 'abort' | 'carry_on';

/** `waiting` is for a request, a child, a time or a person. */
export type Progress = 'done' | 'waiting' | 'aborted';

export function after(turn: Turn, seconds: number): number {
  return turn.now + Math.round(seconds * 1000);
}

export function isDue(turn: Turn, time: number | undefined): boolean {
  return time !== undefined && time <= turn.now;
}

export type RunSteps = (turn: Turn, steps: readonly Step[], policy: FailurePolicy) => Progress;
