import { LRUCache } from 'lru-cache';
import type { Database } from './database.ts';
import { type RunbookDocument, type RunbookRecord, runbookModel } from './runbook-model.ts';

const KEPT = 10_000;

/**
 * All of a project's runbooks, by slug, as they are now. Decoding thousands of documents is most of a list's
 * cost, so the database is first asked how often each has been updated, and only the changed ones are read.
 */
export function createRunbookList(database: Database): (project: string) => Promise<RunbookRecord[]> {
  const Runbooks = runbookModel(database);
  const kept = new LRUCache<string, RunbookDocument>({ max: KEPT });

  return async (project) => {
    const [all] = await Runbooks.aggregate<{ ids: string[]; updates: number[] }>()
      .match({ project })
      .sort('slug')
      .group({ _id: null, ids: { $push: '$_id' }, updates: { $push: { $ifNull: ['$updates', 0] } } });
    if (!all) return [];

    const found = new Map<string, RunbookDocument>();
    for (const [index, id] of all.ids.entries()) {
      const runbook = kept.get(id);
      if (runbook && (runbook.updates ?? 0) === all.updates[index]) found.set(id, runbook);
    }
    const changed = all.ids.filter((id) => !found.has(id));
    for (const runbook of changed.length > 0 ? await Runbooks.find({ _id: { $in: changed } }).lean() : []) {
      kept.set(runbook._id, runbook);
      found.set(runbook._id, runbook);
    }
    return all.ids.flatMap((id) => found.get(id) ?? []);
  };
}
