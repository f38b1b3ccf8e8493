import type { PinnedRun } from './plan.ts';
import type { ChildLink, RunState } from './run-state.ts';

/** A run with the children that it is waiting for, and theirs. */
export interface RunFamily extends PinnedRun {
  children: RunFamily[];
}

export function awaitedChildren(run: RunState): ChildLink[] {
  return run.children.filter(({ kind, ended }) => kind !== 'async' && !ended);
}

/** The one run in a family that waits for a person. Branches never do, so there are never two. */
export function waitingMember(family: RunFamily): RunFamily | undefined {
  if (family.run.wait) return family;
  return family.children.map(waitingMember).find((member) => member !== undefined);
}
