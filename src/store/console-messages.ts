import type { Messages, Row } from '../core/console-messages.ts';
import type { Database } from './database.ts';

const FEED = { _id: 'console' };
const FEED_LENGTH = 500;
const AS_ROW = { projection: { _id: 0, key: 0, file: 0, expiresAt: 0 } };

export function createConsoleMessages({ db }: Database): Messages {
  const messages = db.collection<Row & { key: string; file?: string; expiresAt: Date }>('console_messages');
  // One document numbers and lists the latest changes in one write, so a reader never meets a gap.
  const feed = db.collection<{ _id: string; position: number; changed: string[] }>('console_feed');
  return {
    async save({ key, content, file, expiresAt, ...place }) {
      const row = await messages.findOneAndUpdate(
        { key },
        { $set: { content, file, expiresAt }, $inc: { revision: 1 }, $setOnInsert: place },
        { ...AS_ROW, upsert: true, returnDocument: 'after' },
      );
      if (!row) throw new Error('An upsert gave no document.');
      return row;
    },
    rewrite: async (id, content, expiresAt) =>
      (await messages.findOneAndUpdate(
        { id },
        { $set: { content, expiresAt }, $inc: { revision: 1 } },
        { ...AS_ROW, returnDocument: 'after' },
      )) ?? undefined,
    find: async (where) => (await messages.findOne(where, AS_ROW)) ?? undefined,
    file: async (id, audiences) => (await messages.findOne({ id, audience: { $in: audiences } }))?.file,
    page: (audiences, before, limit) =>
      messages
        .find(
          { audience: { $in: audiences }, inChannel: true, ...(before && { id: { $lt: before } }) },
          { ...AS_ROW, sort: { id: -1 }, limit },
        )
        .toArray(),
    replies: (audiences, threads) =>
      messages.find({ thread: { $in: threads }, audience: { $in: audiences } }, AS_ROW).toArray(),
    async announce(id) {
      const changed = { $each: [id], $slice: -FEED_LENGTH };
      await feed.updateOne(FEED, { $inc: { position: 1 }, $push: { changed } }, { upsert: true });
    },
    position: async () => (await feed.findOne(FEED, { projection: { position: 1 } }))?.position ?? 0,
    async changes(audiences, after) {
      const { position, changed } = (await feed.findOne(FEED)) ?? { position: 0, changed: [] };
      const missed = position - after;
      if (missed < 0 || missed > changed.length) return undefined;
      const ids = changed.slice(changed.length - missed);
      const rows = await messages.find({ id: { $in: ids }, audience: { $in: audiences } }, AS_ROW).toArray();
      return { position, rows };
    },
  };
}
