import type { RunState } from '../engine/run-state.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { runModel } from './run-model.ts';
import { runbookModel } from './runbook-model.ts';

/** Keeps each runbook's figures on the runbook, so that a list reads no runs. Both writes may be repeated. */
export interface FigureStore {
  noteLatest(runbookId: string, run: RunState): Promise<void>;
  /** Adds a finished run to the tally, once. */
  count(runbookId: string, run: RunState): Promise<void>;
}

type Noted = { runbookId: string; run: RunState };

export function createFigureStore(database: Database): FigureStore {
  const [Runbooks, Runs] = [runbookModel(database), runModel(database)];

  /**
   * The tally and the ids just added to it change in one write, which fails if the tally has moved.
   * Whoever counts next marks those runs first, so each counted run is either listed or marked.
   */
  async function tryCounting(_id: string, runs: RunState[]): Promise<boolean> {
    const runbook = await Runbooks.findById(_id, 'tally lastCounted').lean();
    if (!runbook) return true;
    await Runs.updateMany({ _id: { $in: runbook.lastCounted } }, { counted: true });
    const lastCounted = await Runs.distinct('_id', {
      _id: { $in: runs.map(({ header }) => header.id) },
      counted: { $ne: true },
    });
    if (lastCounted.length === 0) return true;

    const tally = { ...runbook.tally };
    const uncounted = new Set(lastCounted);
    let lastCompletedAt: number | undefined;
    for (const { header, status, blemished, updatedAt } of runs) {
      if (!uncounted.delete(header.id)) continue;
      if (status === 'failed' || status === 'cancelled') tally[status] += 1;
      else {
        tally.completed += 1;
        tally.clean += blemished ? 0 : 1;
        lastCompletedAt = Math.max(lastCompletedAt ?? 0, updatedAt);
      }
    }
    const unmoved = Object.fromEntries(
      Object.entries(runbook.tally).map(([name, count]) => [`tally.${name}`, count]),
    );
    const update = { $set: { tally, lastCounted }, ...(lastCompletedAt && { $max: { lastCompletedAt } }) };
    return (await Runbooks.updateOne({ _id, ...unmoved }, update)).matchedCount > 0;
  }

  const count = perRunbook(async (id, runs) => {
    while (!(await tryCounting(id, runs)));
  });
  const noteLatest = perRunbook((_id, runs) => {
    const { header, seq, status } = runs.reduce((a, b) =>
      (b.header.number - a.header.number || b.seq - a.seq) > 0 ? b : a,
    );
    const latestRun = { number: header.number, seq, id: header.id, status, startedAt: header.startedAt };

    return Runbooks.updateOne({ _id }, { $max: { latestRun } });
  });
  return { count, noteLatest };
}

/** Runs of one runbook that arrive together share a write. */
function perRunbook(write: (runbookId: string, runs: RunState[]) => Promise<unknown>): FigureStore['count'] {
  const note = batched(async (items: Noted[]) => {
    const groups = new Map(items.map(({ runbookId }): [string, RunState[]] => [runbookId, []]));
    for (const { runbookId, run } of items) groups.get(runbookId)?.push(run);
    await Promise.all([...groups].map(([id, runs]) => write(id, runs)));
    return items.map(() => undefined);
  });
  return (runbookId, run) => note({ runbookId, run });
}
