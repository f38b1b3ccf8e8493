import type { mongo } from 'mongoose';
import type { Channel } from '../core/address.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import type { Outlet } from './publishers.ts';

/** What a message is about. Its words are made when it is sent, from the run's journal. */
export type Subject =
  | { kind: 'card' | 'end' }
  | { kind: 'wait' | 'escalation' | 'reminder' | 'change'; seq: number; index: number }
  | { kind: 'undelivered'; channel: string }
  /** `missed`: the channel that it was meant for. */
  | { kind: 'announcement'; missed?: string };

export type Addressee =
  | { kind: 'channel'; channel: string }
  | { kind: 'thread'; broadcast: boolean }
  | { kind: 'person'; person: string };

export interface NewMessage {
  _id: string;
  service: Outlet;
  project: string;
  /** Or the announcement. */
  run: string;
  /** The run whose card shows that one. */
  thread: string;
  subject: Subject;
  to: Addressee;
  /** It needs a person. */
  urgent: boolean;
  /** The copies, this one among them, that look for one channel's name on several services. */
  tries?: string[];
}

/** How far a message has got. Only the publisher changes this. */
export interface Progress {
  posted?: { channel: string; id: string; thread?: string };
  /** Set before a post. While it stays, nobody knows whether the post arrived. */
  markedAt?: number;
  /** Digests of what the message shows, and of what the service refused to show. */
  shown?: string;
  refused?: string;
  /** When it was last posted or updated. */
  shownAt?: number;
  /** How often it, or the card that it replies to, was found deleted. */
  losses?: number;
  /** The starter, who gets the card because its channel can't be reached. */
  divertedTo?: string;
  /** Its channel is not on this service, or is closed to the bot. */
  unreachable?: boolean;
  /** Every message that it has been, as `postKey`s: a deleted card's thread lives on. */
  posts?: string[];
  /** Set once it has nothing more to say. */
  expiresAt?: Date;
}

export interface OutboxMessage extends NewMessage, Progress {
  order: number;
  /** Since when it has been behind its run. Absent while it is up to date. */
  owedAt?: number;
  /** If it is still owed then, nobody publishes to its service any more, and it is removed. */
  lapsesAt?: Date;
  /** Rises with every piece of news, so that news that comes during a call is not lost. */
  version: number;
  /** Rises with every change of its progress, so that a stale publisher's change is refused. */
  revision: number;
}

/** What follows from some entries of one run. */
interface Debt {
  /** Without `create`, a card that has been kept back stays so. */
  card?: { message: NewMessage; create: boolean };
  notices: NewMessage[];
  /** The run whose open requests and failures have news. */
  waitsOf?: string;
  /** The announcement that has new words. */
  copiesOf?: string;
}

export interface Outbox {
  /** Idempotent. The debts of concurrent runs share one write. */
  owe(debt: Debt): Promise<void>;
  owed(service: Outlet): Promise<OutboxMessage[]>;
  /** Those of these to which anything is owed. */
  owing(services: Outlet[]): Promise<Outlet[]>;
  /** Nobody knows what this message shows, so it is sent again. */
  doubt(id: string): Promise<void>;
  byIds(ids: string[]): Promise<OutboxMessage[]>;
  byPost(channel: Channel, id: string): Promise<OutboxMessage | undefined>;
  /**
   * Gives the message as it then is, or undefined if another publisher has changed it. An undefined member
   * is removed. `sent`: it is up to date, unless news has come since it was read. `owed`: it is not.
   */
  advance(
    message: OutboxMessage,
    progress: Progress,
    state?: 'sent' | 'owed',
  ): Promise<OutboxMessage | undefined>;
}

type Write = mongo.AnyBulkWriteOperation<OutboxMessage>;

export function cardId(threadRunId: string): string {
  return `${threadRunId}:card`;
}

export function postKey(channel: string, id: string): string {
  return `${channel} ${id}`;
}

export function createOutbox({ db }: Database, lapse: () => Date): Outbox {
  const messages = db.collection<OutboxMessage>('outbox');
  const write = batched(async (batch: Write[][]) => {
    await messages.bulkWrite(batch.flat());
    return batch.map(() => undefined);
  });
  let lastOrder = 0;

  function fresh({ _id, ...message }: NewMessage): Omit<OutboxMessage, '_id' | 'version'> {
    lastOrder = Math.max(lastOrder + 1, Date.now() * 1000);
    return { ...message, order: lastOrder, revision: 0 };
  }

  function writesOf({ card, notices, waitsOf, copiesOf }: Debt): Write[] {
    const owing = { owedAt: Date.now(), lapsesAt: lapse() };
    const news = { $inc: { version: 1 }, $min: owing };
    const writes: Write[] = [];
    if (card) {
      const { urgent, ...rest } = fresh(card.message);
      const update = { ...news, $max: { urgent }, $setOnInsert: rest };
      writes.push({ updateOne: { filter: { _id: card.message._id }, update, upsert: card.create } });
    }
    if (waitsOf) {
      const kinds = ['wait', 'escalation', 'reminder'];
      const filter = { run: waitsOf, 'subject.kind': { $in: kinds }, expiresAt: { $exists: false } };
      writes.push({ updateMany: { filter, update: news } });
    }
    if (copiesOf) {
      const isLive = [{ posted: { $exists: true } }, { owedAt: { $exists: true } }];
      writes.push({ updateMany: { filter: { run: copiesOf, $or: isLive }, update: news } });
    }
    for (const notice of notices) {
      const update = { $setOnInsert: { ...fresh(notice), ...owing, version: 0 } };
      writes.push({ updateOne: { filter: { _id: notice._id }, update, upsert: true } });
    }
    return writes;
  }

  return {
    owe: (debt) => write(writesOf(debt)),
    owed: (service) => messages.find({ service, owedAt: { $exists: true } }).toArray(),
    owing: (services) =>
      messages.distinct('service', { service: { $in: services }, owedAt: { $exists: true } }),
    byIds: async (ids) => (ids.length > 0 ? messages.find({ _id: { $in: ids } }).toArray() : []),

    async doubt(_id) {
      const update = {
        $inc: { revision: 1 },
        $min: { owedAt: Date.now(), lapsesAt: lapse() },
        $unset: { shown: true },
      } as const;
      await messages.updateOne({ _id }, update);
    },

    async byPost({ service, id: channel }, id) {
      return (await messages.findOne({ service, posts: postKey(channel, id) })) ?? undefined;
    },

    async advance({ _id, revision, version, urgent }, progress, state) {
      const members = Object.entries(progress).map(([name, value]) => [
        name,
        value === undefined ? '$$REMOVE' : { $literal: value },
      ]);
      const hasNews = { $ne: ['$version', version] };
      const debt = {
        sent: {
          owedAt: { $cond: [hasNews, Date.now(), '$$REMOVE'] },
          lapsesAt: { $cond: [hasNews, lapse(), '$$REMOVE'] },
          urgent: urgent ? false : '$urgent',
        },
        owed: { owedAt: { $ifNull: ['$owedAt', Date.now()] }, lapsesAt: { $ifNull: ['$lapsesAt', lapse()] } },
      };
      const $set = { ...Object.fromEntries(members), ...(state && debt[state]), revision: revision + 1 };
      const stored = await messages.findOneAndUpdate({ _id, revision }, [{ $set }], {
        returnDocument: 'after',
      });
      // What the caller goes on to send is still the version that it read.
      return stored ? { ...stored, version } : undefined;
    },
  };
}
