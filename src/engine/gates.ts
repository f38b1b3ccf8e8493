import { own } from '../core/json.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import { innerSteps } from '../definition/tree.ts';
import type { PinnedRun } from './plan.ts';
import { stateOf } from './run-state.ts';
import type { Gate, StepState } from './step-state.ts';

/** Every approval that running these steps can ask for, through synchronous calls too. */
export function gatesIn(steps: readonly Step[], runbook: string, definitions: Definitions): Gate[] {
  return stepsReached(steps, runbook, definitions, ({ type }) => type === 'approval');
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

/**
 * The steps with `skippable: false` that skipping these would leave undone, in loops, branches and callees too.
 * As with approvals, one that was never reached counts.
 */
export function unskippableIn(pinned: PinnedRun, steps: readonly Step[]): string[] {
  const { run, definitions } = pinned;
  return steps.flatMap((step) => {
    const state = stateOf(run, step);
    if (wasDealtWith(state) || state.passed) return [];
    // A loop's inner steps tell of one item alone, and a call has none.
    const mayHideMore = step.type === 'call' || (step.type === 'for_each' && hasItemsLeft(state));
    if (mayHideMore && !state.unskippable) {
      const reached = stepsReached([step], run.header.runbook, definitions, isUnskippable);
      return reached.map((found) => found.step);
    }
    const below = state.unskippable ?? unskippableIn(pinned, innerSteps(step));
    return isUnskippable(step) ? [...new Set([step.name, ...below])] : below;
  });
}

/** Whether any item has yet to have its round. */
function hasItemsLeft(state: StepState): boolean {
  const loop = state.loop ?? state.leftOff?.loop;
  return !loop || loop.round + 1 < loop.items.length;
}

function isUnskippable(step: Step): boolean {
  return step.skippable === false;
}

/** The wanted ones among these steps, their inner steps and those of their synchronous callees. */
function stepsReached(
  steps: readonly Step[],
  runbook: string,
  definitions: Definitions,
  isWanted: (step: Step) => boolean,
): Gate[] {
  const visited = new Set([runbook]);
  const below = (step: Step, slug: string): Gate[] => {
    if (step.type !== 'call') return collect(innerSteps(step), slug);
    if (step.mode === 'async' || visited.has(step.runbook)) return [];
    visited.add(step.runbook);
    return collect(own(definitions, step.runbook)?.steps ?? [], step.runbook);
  };
  const collect = (list: readonly Step[], slug: string): Gate[] =>
    list.flatMap((step) => [
      ...(isWanted(step) ? [{ runbook: slug, step: step.name }] : []),
      ...below(step, slug),
    ]);
  return collect(steps, runbook);
}

function wasDealtWith({ status, skipReason }: StepState): boolean {
  return status === 'completed' || (status === 'skipped' && skipReason !== 'ended');
}
