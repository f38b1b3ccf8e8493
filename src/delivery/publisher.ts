import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createDispatcher, type Dispatcher } from './dispatcher.ts';
import type { Carrier, Runtime } from './options.ts';

export interface Publisher {
  /** There is news. */
  wake(): void;
  /** Waits briefly for calls in flight, then hands the lease over. What is still owed stays stored. */
  stop(): Promise<void>;
}

const RENEWALS_PER_LEASE = 4;
/** News that comes this soon after a look at the outbox shares the next one. */
const GATHER_MS = 20;

/** Publishes to one service while this process holds its lease, and stands by while another does. */
export function startPublisher(runtime: Runtime, transport: Carrier): Publisher {
  const { publishers, timing, log } = runtime;
  const { service } = transport;
  const holder = randomUUID();
  let dispatcher: Dispatcher | undefined;
  let renewedAt = -Infinity;
  let stopping = false;
  let ring = (): void => undefined;

  const wake = (): void => ring();
  const isHeld = (): boolean => performance.now() < renewedAt + timing.lease;

  async function renew(): Promise<void> {
    const askedAt = performance.now();
    if (askedAt < renewedAt + timing.lease / RENEWALS_PER_LEASE) return;
    const claimed = await publishers.claim(service, holder, timing.lease);
    if (!claimed || !isHeld()) {
      // Another may have published meanwhile, so what we knew of the budget is out of date.
      await dispatcher?.idle();
      dispatcher = undefined;
    }
    renewedAt = claimed ? askedAt : -Infinity;
  }

  async function look(): Promise<number> {
    await renew();
    if (!isHeld() || stopping) return Infinity;
    dispatcher ??= await createDispatcher(runtime, transport, { isHeld, wake });
    return dispatcher.dispatch();
  }

  async function keepLooking(): Promise<void> {
    while (!stopping) {
      const alarm = new Promise<void>((resolve) => {
        ring = resolve;
      });
      const next = await look().catch((error: unknown) => {
        log.warn({ err: error, service }, 'The outbox could not be read');
        return Infinity;
      });
      const timer = setTimeout(wake, Math.max(0, Math.min(timing.poll, next - Date.now())));
      await Promise.all([sleep(GATHER_MS), alarm]);
      clearTimeout(timer);
    }
  }

  const looking = keepLooking();
  const briefly = (work: Promise<unknown>): Promise<unknown> =>
    Promise.race([work, sleep(timing.grace, undefined, { ref: false })]);

  return {
    wake() {
      if (isHeld()) wake();
    },
    async stop() {
      stopping = true;
      wake();
      await briefly(looking.then(() => dispatcher?.idle()));
      renewedAt = -Infinity;
      await briefly(publishers.release(service, holder)).catch((error: unknown) =>
        log.warn({ err: error, service }, "The publisher's lease was not released"),
      );
    },
  };
}
