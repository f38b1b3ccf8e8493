import type { mongo } from 'mongoose';
import type { RunHeader } from '../engine/header.ts';
import type { Locale } from '../text/translate.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { createPreferenceStore, type NotificationKind, type PreferenceStore } from './inbox-preferences.ts';

/** What each of the people who are told of something reads. */
export interface Notification {
  /** The news or the announcement that it comes from. */
  source: string;
  kind: NotificationKind;
  project: string;
  /** The run whose card and page show it. */
  run?: Pick<RunHeader, 'id' | 'number' | 'runbook' | 'mode'>;
  words: Record<Locale, { summary: string; text?: string }>;
}

export interface InboxItem extends Notification {
  _id: string;
  person: string;
  at: number;
  readAt?: number;
  expiresAt: Date;
}

/** The items that someone may see at this moment. */
export interface InboxScope {
  person: string;
  projects: string[];
  now: number;
}

type InboxPosition = Pick<InboxItem, 'at' | '_id'>;

export interface InboxStore {
  /** Idempotent: an item that exists stays as it is, read or not. */
  add(items: InboxItem[]): Promise<void>;
  reword(source: string, words: Notification['words']): Promise<void>;
  /** Newest first. */
  list(
    scope: InboxScope,
    page: { limit: number; after?: InboxPosition; unread?: boolean },
  ): Promise<InboxItem[]>;
  countUnread(scope: InboxScope): Promise<number>;
  /** These, or all of them. */
  markRead(scope: InboxScope, ids?: string[]): Promise<void>;
  preferences: PreferenceStore;
}

const UNREAD = { readAt: { $exists: false } };

export function createInboxStore(database: Database): InboxStore {
  const items = database.db.collection<InboxItem>('inbox');
  const add = batched(async (batch: InboxItem[][]) => {
    const writes = batch.flat().map(({ _id, ...$setOnInsert }) => ({
      updateOne: { filter: { _id }, update: { $setOnInsert }, upsert: true },
    }));
    if (writes.length > 0) await items.bulkWrite(writes);
    return batch.map(() => undefined);
  });

  return {
    add,
    preferences: createPreferenceStore(database),
    async reword(source, words) {
      await items.updateMany({ source }, { $set: { words } });
    },
    list(scope, { limit, after, unread }) {
      const older = after && { $or: [{ at: { $lt: after.at } }, { at: after.at, _id: { $lt: after._id } }] };
      const filter = { ...within(scope), ...older, ...(unread && UNREAD) };
      return items.find(filter, { sort: { at: -1, _id: -1 }, limit }).toArray();
    },
    countUnread: (scope) => items.countDocuments({ ...within(scope), ...UNREAD }),
    async markRead(scope, ids) {
      const filter = { ...within(scope), ...UNREAD, ...(ids && { _id: { $in: ids } }) };
      await items.updateMany(filter, { $set: { readAt: scope.now } });
    },
  };
}

function within({ person, projects, now }: InboxScope): mongo.Filter<InboxItem> {
  return { person, project: { $in: projects }, expiresAt: { $gt: new Date(now) } };
}
