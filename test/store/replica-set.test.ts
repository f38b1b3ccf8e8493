import type { mongo } from 'mongoose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createJournal } from '../../src/store/journal.ts';
import { createRunIndex } from '../../src/store/run-index.ts';
import { startReplicaSet } from '../chaos/replica-set.ts';
import { openTestDatabase } from '../support/database.ts';

test('a run or an entry that a failover could still roll back is not read until it is durable', async () => {
  const set = await startReplicaSet({ electionTimeoutMillis: 60_000 });
  onTestFinished(set.close);
  const database = await openTestDatabase(set.uri);
  onTestFinished(database.close);
  const journal = createJournal(database, (work) => work());
  const index = createRunIndex(database, (work) => work());
  const findRun = () => Promise.all([index.idOfKey('default', 'key'), index.fate('run')]);
  const primary = await set.primary();
  const tellOthers = (command: mongo.Document) =>
    Promise.all(
      set.members.map((member) => member !== primary && vi.waitFor(() => member.command(command), 60_000)),
    );
  const isWaitingForOthers = async () => {
    const slowReads = { 'command.find': 'journal', secs_running: { $gte: 1 } };
    return (await primary.command({ currentOp: 1, ...slowReads })).inprog.length > 0;
  };

  // A locked member copies nothing. One that has only just joined refuses the lock for a moment.
  await tellOthers({ fsync: 1, lock: true });
  const appended = journal.append('run', { seq: 1, at: 0, changes: [] });
  await expect.poll(() => journal.movedOn([{ id: 'run', seq: 0 }])).toEqual(['run']);
  const run: any = { _id: 'run', project: 'default', idempotencyKey: 'key' };
  await database.connection.collection('runs').insertOne(run, { writeConcern: { w: 1 } });
  const foundEarly = await findRun();
  const seen: number[] = [];
  const reading = (async () => {
    for await (const { seq } of journal.read('run')) seen.push(seq);
  })();
  await expect.poll(async () => seen.length > 0 || isWaitingForOthers()).toBe(true);
  const seenEarly = [...seen];

  await tellOthers({ fsyncUnlock: 1 });
  await Promise.all([appended, reading]);
  expect([seenEarly, seen]).toEqual([[], [1]]);
  expect(foundEarly).toEqual([undefined, undefined]);
  await expect.poll(findRun).toEqual(['run', 'exists']);
}, 180_000);
