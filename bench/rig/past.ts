import type { mongo } from 'mongoose';
import { range, until } from '../measure.ts';
import { APPROVAL, type Bot } from './bot.ts';
import type { Target } from './target.ts';

export const RUNBOOKS = 2000;
export const RUNS = 200_000;
const RUNS_PER_NOTIFICATION = 40;
const BATCH = 5000;
const SLUG = 'restart-original';
const NOTIFY = { name: 'tell', type: 'notify', to: { roles: ['admin'] }, message: 'Restarting.' };
const TAGS = ['web', 'database', 'network', 'payments', 'search'];

export const slugOf = (index: number) => `restart-service-${index % RUNBOOKS}`;
/** Older than any id that the bot makes now. */
const idOf = (index: number) => index.toString(16).padStart(24, '0');

/** Makes one real runbook and one real run of it, and fills the database with copies of all that they stored. */
export async function fillWithPast(bot: Bot, target: Target, runs = RUNS): Promise<void> {
  const description =
    'Restarts the service one host at a time, once someone has agreed, and checks its health.';
  await bot.addRunbook(SLUG, [APPROVAL, NOTIFY, ...target.steps(1)], { description });
  const run = await bot.start(SLUG);
  const { db } = bot.mongod;
  const stored = (name: string, filter: object) =>
    until(`${JSON.stringify(filter)} in ${name}`, () => db.collection(name).findOne(filter));
  await stored('runs', { _id: run.id, status: 'awaiting_approval' });
  await target.timeTo(1, () => bot.api.post(`runs/${run.id}/actions`, { action: 'approve' }));
  // The row and the notification follow the journal by moments. Copies of a row that is behind would all be driven.
  await stored('runs', { _id: run.id, status: 'completed', wakeAt: { $exists: false } });
  await stored('inbox', { kind: 'notify' });

  const runbookId = String((await db.collection('runbooks').findOne({ slug: SLUG }))!._id);
  const startedAt = (index: number) => Date.parse(run.started_at) - (runs - index) * 30_000;

  /** Each copy names another run and runbook wherever the original names its own. */
  async function copy(name: string, filter: object, count: number, fields = (_: number): object => ({})) {
    const originals = await db.collection(name).find(filter).toArray();
    if (originals.length === 0) throw new Error(`There is nothing to copy in ${name}.`);
    const copyOf = (original: mongo.Document, index: number) => {
      const rename = (text: string) =>
        text
          .replaceAll(run.id, idOf(index))
          .replaceAll(SLUG, slugOf(index))
          .replaceAll(runbookId, idOf(index % RUNBOOKS))
          .replaceAll(`"number":${run.number},`, `"number":${run.number + 1 + index},`);
      const renamed = Object.entries(original).map(([key, value]) => [
        key,
        typeof value === 'string' ? rename(value) : value,
      ]);
      return { ...Object.fromEntries(renamed), ...fields(index) };
    };
    for (let first = 0; first < count; first += BATCH) {
      const indexes = range(Math.min(BATCH, count - first)).map((index) => first + index);
      await db
        .collection(name)
        .insertMany(indexes.flatMap((index) => originals.map((each) => copyOf(each, index))));
    }
  }

  const ofRun = { _id: { $regex: run.id } };
  await Promise.all([
    copy('runbooks', { slug: SLUG }, RUNBOOKS, (index) => ({ tags: [TAGS[index % TAGS.length]] })),
    copy('runbook_versions', { _id: { $regex: runbookId } }, RUNBOOKS),
    copy('runs', ofRun, runs, (index) => ({ number: run.number + 1 + index, startedAt: startedAt(index) })),
    copy('journal', ofRun, runs),
    copy('audit', ofRun, runs, (index) => ({ at: startedAt(index) })),
    copy('inbox', { kind: 'notify' }, runs / RUNS_PER_NOTIFICATION, (index) => ({
      _id: idOf(index),
      at: startedAt(index),
    })),
    db
      .collection<{ _id: string; last: number }>('counters')
      .updateOne({ _id: 'default' }, { $inc: { last: runs } }),
  ]);
  // Or the writing of all this would be timed too.
  await db.admin().command({ fsync: 1 });
}
