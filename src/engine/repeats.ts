import { LIMITS } from '../definition/limits.ts';
import type { Step } from '../definition/schema/steps.ts';
import { innerSteps, withInnerSteps } from '../definition/tree.ts';
import { type RunState, stateOf } from './run-state.ts';

/** One of these steps, or of their inner steps, that no loop or jump may run again. */
export function findUnrepeatable(run: RunState, steps: readonly Step[]): Step | undefined {
  return withInnerSteps(steps).find((step) => stateOf(run, step).unrepeatable);
}

/** One of these steps that may not start again. In a loop the count is per round, but not in a branch. */
export function findOutOfStarts(run: RunState, steps: readonly Step[]): Step | undefined {
  return steps.find((step) => stateOf(run, step).starts >= LIMITS.starts);
}

export function withBranchSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.type === 'parallel' ? [step, ...innerSteps(step)] : [step]));
}
