import { own } from '../core/json.ts';
import type { Definition, Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import { type PlacedStep, placesByName } from '../definition/tree.ts';
import type { RunState } from './run-state.ts';

/** A run, with the definitions that it pinned. */
export interface PinnedRun {
  run: RunState;
  definitions: Definitions;
}

export function definitionOf({ run, definitions }: PinnedRun, slug = run.header.runbook): Definition {
  const definition = own(definitions, slug);
  if (!definition) throw new Error(`Run ${run.header.id} has no pinned version of ${slug}.`);
  return definition;
}

export function placeOf(pinned: PinnedRun, name: string): PlacedStep {
  const placed = placesByName(definitionOf(pinned)).get(name);
  if (!placed) throw new Error(`Run ${pinned.run.header.id} has no step ${name}.`);
  return placed;
}

/** The steps that this run goes through: its runbook's, or those of the one branch that it is. */
export function mainSteps(pinned: PinnedRun): readonly Step[] {
  const branch = pinned.run.header.parent?.branch;
  if (!branch) return definitionOf(pinned).steps;
  const { step } = placeOf(pinned, branch.step);
  return (step.type === 'parallel' && step.branches[branch.index]?.steps) || [];
}

export function cleanupSteps(pinned: PinnedRun): readonly Step[] {
  return pinned.run.header.parent?.branch ? [] : definitionOf(pinned).finally;
}

export function isCleanup(pinned: PinnedRun, name: string): boolean {
  return !pinned.run.header.parent?.branch && placeOf(pinned, name).isCleanup;
}

export function mayWaitForPeople(pinned: PinnedRun, name: string): boolean {
  return !pinned.run.header.parent?.neverPauses && !isCleanup(pinned, name);
}

/** Whether some `finally`, here or in a run above, will follow if the run ends at this step. */
export function cleanupFollows(pinned: PinnedRun, name: string): boolean {
  const { parent } = placeOf(pinned, name);
  return (
    cleanupSteps(pinned).length > 0 ||
    (parent?.type === 'for_each' && parent.finally.length > 0) ||
    pinned.run.header.parent?.ancestorCleansUp === true
  );
}

export function namesOf(steps: readonly Step[]): string[] {
  return steps.map(({ name }) => name);
}
