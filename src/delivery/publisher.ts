import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../core/within.ts';
import { createDispatcher, type Dispatcher } from './dispatcher.ts';
import type { Carrier, Runtime } from './options.ts';

export interface Publisher {
  /** Something is owed. */
  wake(): void;
  /** Waits briefly for calls in flight, then hands the lease over. What is still owed stays stored. */
  stop(): Promise<void>;
}

const RENEWALS_PER_LEASE = 4;
/** News that comes this soon after a look at the outbox shares the next one. */
const GATHER_MS = 20;
/** A claim also tells other processes that this service is in use, which they forget after a day. */
const LONGEST_REST_MS = 3_600_000;

/**
 * Publishes to one service while this process holds its lease, and stands by while another does. The lease
 * is renewed only on waking, which the watch sees to while anything is owed; with nothing owed, it lapses.
 */
export function startPublisher(shared: Runtime, transport: Carrier): Publisher {
  const { publishers, timing } = shared;
  const { service } = transport;
  const log = shared.log.child({ service });
  const runtime = { ...shared, log };
  const holder = randomUUID();
  const stopping = new AbortController();
  const { signal } = stopping;
  let dispatcher: Dispatcher | undefined;
  let renewedAt = -Infinity;
  let wake = (): void => undefined;
  const isHeld = (): boolean => performance.now() < renewedAt + timing.lease;
  const tenure = { isHeld, wake: () => wake() };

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

  /** Gives the time at which something that must wait is due. */
  async function look(): Promise<number> {
    await renew();
    if (!isHeld() || signal.aborted) return Infinity;
    dispatcher ??= await createDispatcher(runtime, transport, tenure);
    return dispatcher.dispatch();
  }

  async function keepLooking(): Promise<void> {
    while (!signal.aborted) {
      const alarm = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const next = await look().catch((error: unknown) => {
        log.warn({ err: error }, 'The outbox could not be read');
        return Infinity;
      });
      const timer = setTimeout(wake, Math.min(Math.max(0, next - Date.now()), LONGEST_REST_MS));
      // A standby asks for the lease no more often than it polls, however much news it writes.
      const pause = sleep(isHeld() ? GATHER_MS : timing.poll, undefined, { signal }).catch(() => undefined);
      await Promise.all([pause, alarm]);
      clearTimeout(timer);
    }
  }

  const looking = keepLooking();

  return {
    wake: tenure.wake,
    async stop() {
      stopping.abort();
      wake();
      await within(
        timing.grace,
        looking.then(() => dispatcher?.idle()),
      );
      renewedAt = -Infinity;
      await within(timing.grace, publishers.release(service, holder)).catch((error: unknown) =>
        log.warn({ err: error }, "The publisher's lease was not released"),
      );
      // A call that is still in flight is abandoned to the next publisher, and will find the database closed.
      log.level = 'silent';
    },
  };
}
