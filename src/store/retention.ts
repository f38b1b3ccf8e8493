import type { RunHeader } from '../engine/header.ts';
import type { Database } from './database.ts';
import { deletedRunbookModel } from './deleted-runbooks.ts';
import { familyOf, type Journal } from './journal.ts';
import { runModel } from './run-model.ts';
import { runbookModel } from './runbook-model.ts';
import { removeVersions, runbookIdOf } from './versions.ts';

/** A start that was under way when a runbook was deleted has stored its run by then. */
const LONGEST_START_MS = 3_600_000;

/**
 * Removes each top-level run with its children, once all of them ended before the cutoff, and then the
 * versions that nothing needs any more.
 */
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
  await removeVersionsDeletedBefore(database, cutoff);
}

/** A version that a kept run pins stays, and its runbook is looked at again the next time. */
async function removeVersionsDeletedBefore(database: Database, cutoff: number): Promise<void> {
  const Deleted = deletedRunbookModel(database);
  const ids = await Deleted.distinct('_id', { deletedAt: { $lt: cutoff } });
  if (ids.length === 0) return;
  const pinned = await versionsPinnedBefore(database, cutoff + LONGEST_START_MS);
  for (const _id of ids) {
    const kept = pinned.filter((versionId) => runbookIdOf(versionId) === _id);
    if (!(await runbookModel(database).exists({ _id }))) await removeVersions(database, _id, kept);
    if (kept.length === 0) await Deleted.deleteOne({ _id, deletedAt: { $lt: cutoff } });
  }
}

/** A top-level run pins all that its children do, and is kept as long as any of them. */
async function versionsPinnedBefore(database: Database, time: number): Promise<string[]> {
  const filter = { startedAt: { $lt: time }, parentId: { $exists: false }, header: { $exists: true } };
  const pinned = new Set<string>();
  for await (const { header } of runModel(database).find(filter, 'header').lean().cursor()) {
    const { versions }: RunHeader = JSON.parse(header);
    for (const id of Object.values(versions)) pinned.add(id);
  }
  return [...pinned];
}
