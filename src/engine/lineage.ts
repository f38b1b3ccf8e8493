import { definitionOf, type PinnedRun } from './plan.ts';
import type { ChildRequest, RunState } from './run-state.ts';

/** The runbook whose `on_attention` covers this run's waits: its own, or the nearest above it in its thread. */
export function watcherOf(pinned: PinnedRun): string | undefined {
  const lineage = lineageOf(pinned.run);
  const inThread = lineage.slice(lineage.indexOf(pinned.run.header.thread.runbook));
  return inThread.findLast((slug) => definitionOf(pinned, slug).on_attention);
}

/** The runbooks above a called one. A reminder's call counts from the runbook that names it, as it does on saving. */
export function callersOf(pinned: PinnedRun, { step }: Pick<ChildRequest, 'step'>): string[] {
  const lineage = lineageOf(pinned.run);
  const watcher = step === undefined ? watcherOf(pinned) : undefined;
  return watcher === undefined ? lineage : lineage.slice(0, lineage.indexOf(watcher) + 1);
}

function lineageOf({ header }: RunState): string[] {
  return [...(header.parent?.callers ?? []), header.runbook];
}
