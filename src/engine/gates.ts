import { own } from '../core/json.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import { innerSteps } from '../definition/tree.ts';
import type { PinnedRun } from './plan.ts';
import { stateOf } from './run-state.ts';
import type { Gate, StepState } from './step-state.ts';

/** Every approval that running these steps can ask for, through synchronous calls too. */
export function gatesIn(steps: readonly Step[], runbook: string, definitions: Definitions): Gate[] {
  const visited = new Set([runbook]);
  const collect = (step: Step, slug: string): Gate[] => {
    if (step.type === 'approval') return [{ runbook: slug, step: step.name }];
    if (step.type !== 'call') return innerSteps(step).flatMap((inner) => collect(inner, slug));
    if (step.mode === 'async' || visited.has(step.runbook)) return [];
    visited.add(step.runbook);
    return own(definitions, step.runbook)?.steps.flatMap((inner) => collect(inner, step.runbook)) ?? [];
  };
  return steps.flatMap((step) => collect(step, runbook));
}

/**
 * The approvals among these steps that the run has neither passed nor been routed around.
 * One that was never reached counts, or making a callee fail early would be a way past it.
 */
export function unpassedGates({ run, definitions }: PinnedRun, steps: readonly Step[]): Gate[] {
  return steps.flatMap((step) => {
    const state = stateOf(run, step);
    return wasDealtWith(state) ? [] : (state.gates ?? gatesIn([step], run.header.runbook, definitions));
  });
}

export function wasDealtWith({ status, skipReason }: StepState): boolean {
  return status === 'completed' || (status === 'skipped' && skipReason !== 'ended');
}
