import type { Change } from '../engine/changes.ts';
import { fold } from '../engine/fold.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { initialState, type RunState } from '../engine/run-state.ts';
import type { RunStore } from '../store/run-store.ts';
import type { WaitStory } from '../views/run/wait-notice.ts';

/** A change's place in its run's journal. */
export interface Moment {
  seq: number;
  index: number;
}

export async function changeAt(
  store: RunStore,
  id: string,
  { seq, index }: Moment,
): Promise<Change | undefined> {
  for await (const { changes } of store.journal.read(id, seq - 1, seq)) return changes[index];
  return undefined;
}

/** The run as it was just after this change. The rest of the same entry may already begin another round. */
export async function runAt(
  store: RunStore,
  { header }: RunState,
  { seq, index }: Moment,
): Promise<RunState> {
  let run = initialState(header);
  for await (const entry of store.journal.read(header.id, 0, seq))
    run = fold(run, [entry.seq < seq ? entry : { ...entry, changes: entry.changes.slice(0, index + 1) }]);
  return run;
}

/** The wait that the run was in after entry `seq`, followed to its end or to the present. */
export async function storyOf(
  store: RunStore,
  present: PinnedRun,
  seq: number,
): Promise<WaitStory | undefined> {
  const { definitions } = present;
  let { run } = present;
  let closedBy: WaitStory['closedBy'];
  if (run.seq !== seq) {
    run = initialState(run.header);
    for await (const entry of store.journal.read(run.header.id)) {
      if (entry.seq > seq && entry.changes.some(({ type }) => type === 'status_changed')) {
        closedBy = entry;
        break;
      }
      run = fold(run, [entry]);
    }
  }
  return run.wait && { run, definitions, wait: run.wait, closedBy, callers: await callersOf(store, run) };
}

/** The runs that wait for this one, nearest first. */
export async function callersOf(store: RunStore, { header }: RunState): Promise<PinnedRun[]> {
  const caller = header.parent?.kind === 'sync' ? await store.reader.read(header.parent.id) : undefined;
  return caller ? [caller, ...(await callersOf(store, caller.run))] : [];
}
