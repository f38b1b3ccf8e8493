import type { Channel } from '../core/address.ts';
import { createInboxStore } from '../store/inbox.ts';
import { cardId, createOutbox } from '../store/outbox.ts';
import { createAnnouncements } from '../store/outbox-announcements.ts';
import { createPublishers, type Outlet } from '../store/publishers.ts';
import { type Announcement, announce } from './announce.ts';
import { createFollower, type Follower } from './follower.ts';
import { startMailPublisher } from './mail/carrier.ts';
import { DEFAULT_TIMING, type DeliveryOptions, type Runtime, retirement } from './options.ts';
import { type Publisher, startPublisher } from './publisher.ts';
import type { Transport } from './transport.ts';
import { watchOutbox } from './watch.ts';

export type { Announcement } from './announce.ts';
export type { DeliveryOptions, Directory } from './options.ts';

export interface Delivery {
  /** For the runner. */
  follower: Follower;
  /** Call it before starting the runner, so that the first private messages know every service. */
  start(transports: readonly Transport[]): void;
  stop(): Promise<void>;
  /** Resolves once it is stored; the publishers send it. Safe to repeat. */
  announce(announcement: Announcement): Promise<void>;
  /** The id of the run whose card or notice begins this thread. */
  runOfThread(channel: Channel, threadId: string): Promise<string | undefined>;
  /** Where a person can open the card that shows this run. */
  linkToRun(runId: string): Promise<string | undefined>;
}

export function createDelivery(options: DeliveryOptions): Delivery {
  const { database } = options;
  const outbox = createOutbox(database, () => retirement(options));
  const publishers = createPublishers(database);
  const running = new Map<Outlet, { transport?: Transport; publisher: Publisher }>();
  const stopping = new AbortController();
  const runtime: Runtime = {
    ...options,
    timing: { ...DEFAULT_TIMING, ...options.timing },
    outbox,
    publishers,
    announcements: createAnnouncements(database),
    inbox: createInboxStore(database),
    outlets: async () => [...new Set([...running.keys(), ...(await publishers.services())])],
    wake(only) {
      for (const [service, { publisher }] of running) if (!only || service === only) publisher.wake();
    },
  };

  return {
    follower: createFollower(runtime),
    announce: (announcement) => announce(runtime, announcement),

    start(transports) {
      for (const transport of transports)
        running.set(transport.service, { transport, publisher: startPublisher(runtime, transport) });
      if (options.mail) running.set('mail', { publisher: startMailPublisher(runtime, options.mail) });
      void watchOutbox(runtime, [...running.keys()], stopping.signal);
    },

    async stop() {
      stopping.abort();
      await Promise.all([...running.values()].map(({ publisher }) => publisher.stop()));
    },

    async runOfThread(channel, threadId) {
      const first = await outbox.byPost(channel, threadId);
      return first?.subject.kind === 'announcement' ? undefined : first?.thread;
    },

    async linkToRun(runId) {
      const stored = await options.store.reader.read(runId);
      const [card] = stored ? await outbox.byIds([cardId(stored.run.header.thread.id)]) : [];
      return card?.posted && running.get(card.service)?.transport?.linkTo?.(card.posted);
    },
  };
}
