import type { Database } from './database.ts';
import { runModel } from './run-model.ts';

/** Also those that have ended but are not settled, which may yet start a child. */
export async function openRunIds(database: Database): Promise<string[]> {
  const open = { project: { $exists: true }, endedAt: { $exists: false } };
  return (await runModel(database).find(open, '_id').sort('startedAt').lean()).map(({ _id }) => _id);
}

/** Forgets the channel events and hand-overs to agents that were waiting to be dealt with. */
export async function dropErrands({ db }: Database): Promise<void> {
  await db.collection('errands').deleteMany({});
}
