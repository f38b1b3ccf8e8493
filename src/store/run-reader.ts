import { LRUCache } from 'lru-cache';
import type { Definitions } from '../definition/schema/definition.ts';
import { awaitedChildren, type RunFamily } from '../engine/family.ts';
import { fold } from '../engine/fold.ts';
import type { RunHeader } from '../engine/header.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { initialState, type RunState } from '../engine/run-state.ts';
import { liveSize } from '../engine/size.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import type { Journal } from './journal.ts';
import { mayBeParked, type RunDocument, runModel } from './run-model.ts';

export type StoredRun = PinnedRun & Pick<RunDocument, 'expectedSeq' | 'settledSeq'>;

/** Reads runs as they are now, by folding their journals. */
export interface RunReader {
  read(id: string): Promise<StoredRun | undefined>;
  readFamily(id: string): Promise<RunFamily | undefined>;
  /** Folds whatever has been appended since. */
  catchUp(run: RunState): Promise<RunState>;
  /** Saves the next reader from folding these entries again. */
  remember(run: RunState): void;
}

const CACHE_BYTES = 16 * 1024 * 1024;
const BYTES_PER_STEP = 600;
const MARKER = 'project expectedSeq settledSeq';

export function createRunReader(
  database: Database,
  journal: Journal,
  definitionsOf: (versions: RunHeader['versions']) => Promise<Definitions>,
): RunReader {
  const Run = runModel(database);
  // Entries never change, so a folded state is never wrong, only behind.
  const folded = new LRUCache<string, RunState>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (run) => liveSize(run) + (run.steps.size + 4) * BYTES_PER_STEP,
  });

  const finding = (fields: string): ((id: string) => Promise<RunDocument | undefined>) =>
    batched(async (ids: string[]) => {
      const found = await Run.find({ _id: { $in: ids } }, fields).lean();
      const byId = new Map(found.map((document) => [document._id, document]));
      return ids.map((id) => byId.get(id));
    });
  const [markerOf, markerAndHeaderOf] = [finding(MARKER), finding(`${MARKER} header`)];

  function remember(run: RunState): void {
    if ((folded.peek(run.header.id)?.seq ?? -1) < run.seq) folded.set(run.header.id, run);
  }

  async function catchUp(known: RunState): Promise<RunState> {
    let run = known;
    for await (const entry of journal.read(run.header.id, run.seq)) run = fold(run, [entry]);
    return run;
  }

  async function read(id: string): Promise<StoredRun | undefined> {
    const known = folded.get(id);
    const document = await (known ? markerOf : markerAndHeaderOf)(id);
    if (!document?.project) return undefined;
    const start = known ?? initialState(JSON.parse(document.header));
    const isCurrent = mayBeParked(start) && document.expectedSeq <= start.seq;
    const [run, definitions] = await Promise.all([
      isCurrent ? start : catchUp(start),
      definitionsOf(start.header.versions),
    ]);
    remember(run);
    return { run, definitions, expectedSeq: document.expectedSeq, settledSeq: document.settledSeq };
  }

  async function readFamily(id: string): Promise<RunFamily | undefined> {
    const stored = await read(id);
    if (!stored) return undefined;
    const children = await Promise.all(awaitedChildren(stored.run).map((child) => readFamily(child.id)));
    return {
      run: stored.run,
      definitions: stored.definitions,
      children: children.filter((child) => child !== undefined),
    };
  }

  return { read, readFamily, catchUp, remember };
}
