import type { ChatService } from '../core/address.ts';
import type { Database } from './database.ts';

/** Where messages go out. Each has one publisher. */
export type Outlet = ChatService | 'mail';

/** A call that counts against these rate rules, or with `holdsUntil`, the service's demand for a pause. */
export interface ChatCall {
  keys: string[];
  at: number;
  /** The longest of the rules' windows. */
  windowMs: number;
  holdsUntil?: number;
}

/** Who publishes to each outlet, and how much of its rate budget is spent. */
export interface Publishers {
  /** Takes or renews the lease, on the database's clock. */
  claim(service: Outlet, holder: string, milliseconds: number): Promise<boolean>;
  release(service: Outlet, holder: string): Promise<void>;
  /** The services that some process has published to lately. */
  services(): Promise<Outlet[]>;
  record(service: Outlet, call: ChatCall, matterUntil: number): Promise<void>;
  recentCalls(service: Outlet): Promise<ChatCall[]>;
}

interface LeaseDocument {
  _id: Outlet;
  holder?: string;
  until?: Date;
}

const FORGOTTEN_AFTER_MS = 86_400_000;

export function createPublishers({ db }: Database): Publishers {
  const leases = db.collection<LeaseDocument>('publishers');
  const calls = db.collection<ChatCall & { service: Outlet; expiresAt: Date }>('chat_calls');
  return {
    async claim(_id, holder, milliseconds) {
      const isFree = { $or: [{ $eq: ['$holder', holder] }, { $lte: ['$until', '$$NOW'] }] };
      const ours = {
        _id,
        holder,
        until: { $add: ['$$NOW', milliseconds] },
        expiresAt: { $add: ['$$NOW', FORGOTTEN_AFTER_MS] },
      };
      const update = [{ $replaceWith: { $cond: [isFree, ours, '$$ROOT'] } }];
      const lease = await leases.findOneAndUpdate({ _id }, update, { upsert: true, returnDocument: 'after' });
      return lease?.holder === holder;
    },
    async release(_id, holder) {
      await leases.updateOne({ _id, holder }, { $unset: { holder: 1, until: 1 } });
    },
    services: () => leases.distinct('_id'),
    async record(service, call, matterUntil) {
      await calls.insertOne({ ...call, service, expiresAt: new Date(matterUntil) });
    },
    recentCalls: (service) =>
      calls.find({ service, expiresAt: { $gt: new Date() } }, { sort: 'at' }).toArray(),
  };
}
