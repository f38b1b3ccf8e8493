import type { Database } from './database.ts';
import { isDuplicate } from './insert.ts';
import { runModel } from './run-model.ts';

/** A lock is a field of its holder's document, so no crash can leave one without a run that will free it. */
export interface RunLocks {
  holder(project: string, key: string): Promise<string | undefined>;
  /** The oldest unfinished run that queued for the key. It may hold it by now. */
  firstInLine(project: string, key: string): Promise<string | undefined>;
  /** Whether the run holds the key afterwards. */
  take(id: string, key: string): Promise<boolean>;
  /** For a run that has finished but is not settled yet. */
  release(id: string): Promise<void>;
}

export function createRunLocks(database: Database): RunLocks {
  const Run = runModel(database);
  return {
    holder: async (project, lock) => (await Run.exists({ project, lock }))?._id,

    firstInLine: async (project, wantsLock) =>
      (await Run.findOne({ project, wantsLock }, '_id').sort('number').lean())?._id,

    async take(_id, key) {
      try {
        return (await Run.updateOne({ _id, wantsLock: key }, { lock: key })).matchedCount > 0;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw error;
      }
    },

    async release(_id) {
      await Run.updateOne({ _id }, { $unset: { lock: 1, wantsLock: 1 } });
    },
  };
}
