import { type RunState, stateOf } from './run-state.ts';
import { isBlemish, type StepState } from './step-state.ts';
import { toleratedIn } from './tolerated.ts';

/** Whether a step, a clean-up or a fleet's instance has failed without stopping the run, a step is in doubt, or clean-up was abandoned. */
export function hadSetback(run: RunState): boolean {
  const states = [...run.steps.values()];
  return (
    run.blemished ||
    run.doubts.length > 0 ||
    abandonedCleanup(run) ||
    toleratedIn(states) !== undefined ||
    states.some((state) => aftermathOf(run, state))
  );
}

/** Its own, or that of a runbook that it called. */
export function abandonedCleanup({ ending, children }: RunState): boolean {
  return ending?.abandoned === true || children.some(({ ended }) => ended?.abandoned);
}

/** Leaves out a failed clean-up, which is reported apart. */
export function wentPastFailure(run: RunState, name: string): boolean {
  return isBlemish(stateOf(run, name)) && !run.failedCleanup.some(({ step }) => step === name);
}

/** What a step may have done without completing. An unknown outcome joins this when the run ends before anyone has judged it. */
export function aftermathOf(
  { ending }: RunState,
  { aftermath, cause, status }: StepState,
): StepState['aftermath'] {
  const isLeftUnknown = cause === 'unknown' && ending !== undefined && status !== 'skipped';
  return aftermath ?? (isLeftUnknown ? 'may_have_taken_effect' : undefined);
}
