import { Schema } from 'mongoose';
import type { Database } from './database.ts';

/** A message as lists give it. Ids sort by time, and `content` is JSON text. */
type Row = {
  id: string;
  audience: string;
  thread?: string;
  inChannel: boolean;
  at: number;
  revision: number;
  content: string;
};
type Written = Omit<Row, 'revision'> & { key: string; file?: string; expiresAt: Date };

export interface ConsoleMessages {
  save(message: Written): Promise<Row>;
  rewrite(id: string, content: string, expiresAt: Date): Promise<Row | undefined>;
  find(where: { id: string } | { key: string }): Promise<Row | undefined>;
  file(id: string, audiences: string[]): Promise<string | undefined>;
  page(audiences: string[], before: string | undefined, limit: number): Promise<Row[]>;
  replies(audiences: string[], threads: string[]): Promise<Row[]>;
  announce(id: string): Promise<void>;
  position(): Promise<number>;
  changes(audiences: string[], after: number): Promise<{ position: number; rows: Row[] } | undefined>;
}

const FEED = { _id: 'console' };
const FEED_LENGTH = 500;
const ROW = '-_id id audience thread inChannel at revision content';

const messageSchema = new Schema<Row & Written>(
  {
    id: String,
    key: String,
    audience: String,
    thread: String,
    inChannel: Boolean,
    at: Number,
    revision: Number,
    content: String,
    file: String,
    expiresAt: Date,
  },
  { collection: 'consoleMessages', versionKey: false, id: false },
);

/** One document numbers and lists the latest changes in one write, so a reader never meets a gap. */
const feedSchema = new Schema(
  { _id: String, position: { type: Number, required: true }, changed: [String] },
  { collection: 'consoleFeed', versionKey: false },
);

export function createConsoleMessages({ connection }: Database): ConsoleMessages {
  const Message = connection.model('ConsoleMessage', messageSchema);
  const Feed = connection.model('ConsoleFeed', feedSchema);
  return {
    save: ({ key, content, file, expiresAt, ...place }) =>
      Message.findOneAndUpdate(
        { key },
        { $set: { content, file, expiresAt }, $inc: { revision: 1 }, $setOnInsert: place },
        { upsert: true, returnDocument: 'after', projection: ROW },
      )
        .orFail()
        .lean<Row>(),
    rewrite: async (id, content, expiresAt) =>
      (await Message.findOneAndUpdate(
        { id },
        { $set: { content, expiresAt }, $inc: { revision: 1 } },
        { returnDocument: 'after', projection: ROW },
      ).lean<Row>()) ?? undefined,
    find: async (where) => (await Message.findOne(where, ROW).lean<Row>()) ?? undefined,
    file: async (id, audiences) =>
      (await Message.findOne({ id, audience: { $in: audiences } }, 'file').lean())?.file,
    page: (audiences, before, limit) =>
      Message.find(
        { audience: { $in: audiences }, inChannel: true, ...(before && { id: { $lt: before } }) },
        ROW,
      )
        .sort({ id: -1 })
        .limit(limit)
        .lean<Row[]>(),
    replies: (audiences, threads) =>
      Message.find({ thread: { $in: threads }, audience: { $in: audiences } }, ROW).lean<Row[]>(),
    async announce(id) {
      const changed = { $each: [id], $slice: -FEED_LENGTH };
      await Feed.updateOne(FEED, { $inc: { position: 1 }, $push: { changed } }, { upsert: true });
    },
    position: async () => (await Feed.findOne(FEED, 'position').lean())?.position ?? 0,
    async changes(audiences, after) {
      const { position, changed } = (await Feed.findOne(FEED).lean()) ?? { position: 0, changed: [] };
      const missed = position - after;
      if (missed < 0 || missed > changed.length) return undefined;
      const ids = changed.slice(changed.length - missed);
      const rows = await Message.find({ id: { $in: ids }, audience: { $in: audiences } }, ROW).lean<Row[]>();
      return { position, rows };
    },
  };
}
