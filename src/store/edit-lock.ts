import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Schema } from 'mongoose';
import type { Database } from './database.ts';

/** Does `work` while no other work on that subject is under way, in any process. A project's name is one. */
export type EditLock = <Result>(subject: string, work: () => Promise<Result>) => Promise<Result>;

const LEASE_MS = 15_000;
const RENEW_MS = 3000;
const RETRY_MS = 20;

const schema = new Schema(
  { _id: String, holder: String, until: Date },
  { collection: 'edit_locks', versionKey: false },
);

/**
 * Some rules span documents: the last admin stays, calls form no cycle. A standalone MongoDB has no
 * transactions, so edits take turns. Runs never take this lock.
 */
export function createEditLock({ connection }: Database): EditLock {
  const Locks = connection.model('EditLock', schema);
  const lastInLine = new Map<string, Promise<unknown>>();

  /** Takes the lease or renews it, by the database's clock. */
  async function take(subject: string, holder: string): Promise<boolean> {
    const isOurs = { $or: [{ $lt: ['$until', '$$NOW'] }, { $eq: ['$holder', holder] }] };
    const $set = {
      holder: { $cond: [isOurs, holder, '$holder'] },
      until: { $cond: [isOurs, { $add: ['$$NOW', LEASE_MS] }, '$until'] },
    };
    const options = { upsert: true, updatePipeline: true, returnDocument: 'after' } as const;
    return (await Locks.findByIdAndUpdate(subject, [{ $set }], options).lean())?.holder === holder;
  }

  async function holding<Result>(subject: string, work: () => Promise<Result>): Promise<Result> {
    const holder = randomUUID();
    while (!(await take(subject, holder))) await sleep(RETRY_MS);
    let renewal: Promise<unknown> | undefined;
    const timer = setInterval(() => {
      renewal = Promise.allSettled([renewal, take(subject, holder)]);
    }, RENEW_MS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      await renewal;
      // The work's own result matters more: a lease that is not given back runs out. So this waits for no disk.
      await Promise.allSettled([
        Locks.deleteOne({ _id: subject, holder }, { writeConcern: { w: 1, journal: false } }),
      ]);
    }
  }

  return (subject, work) => {
    const turn = Promise.resolve(lastInLine.get(subject)).then(() => holding(subject, work));
    const ended = Promise.allSettled([turn]).then(() => {
      if (lastInLine.get(subject) === ended) lastInLine.delete(subject);
    });
    lastInLine.set(subject, ended);
    return turn;
  };
}
