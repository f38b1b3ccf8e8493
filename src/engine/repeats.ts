import { isReadOnlyAction } from '../definition/aws/read-only.ts';
import { LIMITS } from '../definition/limits.ts';
import type { Step } from '../definition/schema/steps.ts';
import { innerSteps, withInnerSteps } from '../definition/tree.ts';
import { type RunState, stateOf } from './run-state.ts';

export function onlyReads(step: Step): boolean {
  if (step.type === 'aws') return isReadOnlyAction(step.action);
  return step.type === 'wait_until' || (step.type === 'http' && step.method === 'GET');
}

export function isSafeToRepeat(step: Step): boolean {
  return onlyReads(step) || ('idempotent' in step && step.idempotent);
}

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
