import type { Database } from './database.ts';
import { familyOf, type Journal } from './journal.ts';
import { runModel } from './run-model.ts';

/** Removes each top-level run with its children, once all of them ended before the cutoff. */
export async function removeRunsEndedBefore(
  database: Database,
  journal: Journal,
  cutoff: number,
): Promise<void> {
  const Run = runModel(database);
  const roots = Run.find({ endedAt: { $lt: cutoff }, parentId: { $exists: false } }, '_id').lean();
  for await (const { _id: rootId } of roots.cursor()) {
    const _id = familyOf(rootId);
    if (await Run.exists({ _id, project: { $exists: true }, endedAt: { $not: { $lt: cutoff } } })) continue;
    // Tombstones first: a run that had lost only its journal would read as one that has yet to start.
    await Run.updateMany({ _id }, { $unset: { project: 1, header: 1, idempotencyKey: 1 } });
    await journal.removeFamily(rootId);
    await Run.deleteMany({ _id: { ..._id, $ne: rootId } });
    await Run.deleteOne({ _id: rootId });
  }
}
