import type { PinnedRun } from '../../engine/plan.ts';
import type { RunStore } from '../../store/run-store.ts';
import { type LogLine, logOf } from './logs.ts';

export interface Timeline extends PinnedRun {
  /** In order of time, children's among them, and without outputs. */
  lines: LogLine[];
  /** How many lines are left out of a long run. */
  omitted: number;
}

/** Of routine lines, and again of the others, this many are kept from the start and as many from the end. */
const KEPT = 400;
const ROUTINE = new Set(['started', 'sent', 'not_yet', 'completed', 'rehearsed', 'skipped', 'notified']);

/** Thousands of polls never crowd out what a person did or what failed. */
export async function timelineOf(store: RunStore, pinned: PinnedRun): Promise<Timeline> {
  const routine: [order: number, line: LogLine][] = [];
  const notable: typeof routine = [];
  let count = 0;
  for await (const { output: _output, preview, ...line } of logOf(store, pinned)) {
    const kept = ROUTINE.has(line.event) && !line.error ? routine : notable;
    kept.push([count++, { ...line, preview: preview && { ...preview, detail: undefined } }]);
    if (kept.length > 2 * KEPT) kept.splice(KEPT, 1);
  }
  const lines = [...routine, ...notable]
    .sort(([first, a], [second, b]) => a.at - b.at || first - second)
    .map(([, line]) => line);
  return { run: pinned.run, definitions: pinned.definitions, lines, omitted: count - lines.length };
}
