import type { Channel, ChatService } from '../core/address.ts';
import { cardId, createOutbox } from '../store/outbox.ts';
import { createPublishers } from '../store/publishers.ts';
import { createFollower, type Follower } from './follower.ts';
import { DEFAULT_TIMING, type DeliveryOptions, type Runtime } from './options.ts';
import { type Publisher, startPublisher } from './publisher.ts';
import type { Transport } from './transport.ts';

export type { DeliveryOptions, Directory } from './options.ts';

export interface Delivery {
  /** For the runner. */
  follower: Follower;
  /** Call it before starting the runner, so that the first private messages know every service. */
  start(transports: readonly Transport[]): void;
  stop(): Promise<void>;
  /** The id of the run whose card or notice begins this thread. */
  runOfThread(channel: Channel, threadId: string): Promise<string | undefined>;
  /** Where a person can open the card that shows this run. */
  linkToRun(runId: string): Promise<string | undefined>;
}

export function createDelivery(options: DeliveryOptions): Delivery {
  const outbox = createOutbox(options.database);
  const runtime: Runtime = {
    ...options,
    timing: { ...DEFAULT_TIMING, ...options.timing },
    outbox,
    publishers: createPublishers(options.database),
  };
  const running = new Map<ChatService, { transport: Transport; publisher: Publisher }>();

  return {
    follower: createFollower(runtime, {
      services: () => [...running.keys()],
      wake(only) {
        for (const [service, { publisher }] of running) if (!only || service === only) publisher.wake();
      },
    }),

    start(transports) {
      for (const transport of transports)
        running.set(transport.service, { transport, publisher: startPublisher(runtime, transport) });
    },

    async stop() {
      await Promise.all([...running.values()].map(({ publisher }) => publisher.stop()));
    },

    runOfThread: async (channel, threadId) => (await outbox.byPost(channel, threadId))?.thread,

    async linkToRun(runId) {
      const stored = await options.store.reader.read(runId);
      const [card] = stored ? await outbox.byIds([cardId(stored.run.header.thread.id)]) : [];
      return card?.posted && running.get(card.service)?.transport.linkTo?.(card.posted);
    },
  };
}
