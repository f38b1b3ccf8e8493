import type { Json } from '../../core/json.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { innerSteps } from '../../definition/tree.ts';
import { type Message, msg } from '../../text/message.ts';
import { namesOf, type PinnedRun } from '../plan.ts';
import { stateOf } from '../run-state.ts';
import type { FailureCause } from '../step-state.ts';
import { emit, type Turn } from '../turn.ts';

export function enterLoop(turn: Turn, loop: Step, items: Json[]): void {
  emit(turn, { type: 'loop_entered', step: loop.name, items });
  startRound(turn, loop, 0);
}

export function startRound(turn: Turn, loop: Step, round: number): void {
  emit(turn, { type: 'round_started', step: loop.name, round });
  emit(turn, { type: 'steps_reset', steps: namesOf(innerSteps(loop)), anew: true });
}

/** The failure at which a list of steps was aborted. */
export function firstFailure(
  { run }: PinnedRun,
  steps: readonly Step[],
): { error: Message; cause?: FailureCause } | undefined {
  for (const step of steps) {
    const { status, passed, error, cause } = stateOf(run, step);
    if (status === 'failed' && !passed && error)
      return { error: msg('engine.stepFailed', { step: step.name, error }), cause };
  }
  return undefined;
}
