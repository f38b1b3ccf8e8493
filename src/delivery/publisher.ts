import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../core/within.ts';
import { createDispatcher, type Dispatcher } from './dispatcher.ts';
import type { Carrier, Runtime } from './options.ts';

export interface Publisher {
  /** There is news. */
  wake(): void;
  /** Something is owed, so a standby too sees whether the lease is free. */
  look(): void;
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
  const renewal = timing.lease / RENEWALS_PER_LEASE;
  let dispatcher: Dispatcher | undefined;
  let renewedAt = -Infinity;
  let stopping = false;
  let isCalled = false;
  let ring = (): void => undefined;

  const wake = (): void => {
    isCalled = true;
    ring();
  };
  const isHeld = (): boolean => performance.now() < renewedAt + timing.lease;

  async function renew(): Promise<void> {
    const askedAt = performance.now();
    if (askedAt < renewedAt + renewal) return;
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
    if (!isHeld() || stopping || !isCalled) return Infinity;
    isCalled = false;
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
      const untilDue = Math.max(0, next - Date.now());
      const untilRenewal = isHeld()
        ? Math.max(timing.poll, renewedAt + renewal - performance.now())
        : renewal;
      // With nothing waiting for its turn, only the lease needs us.
      const timer = setTimeout(next === Infinity ? ring : wake, Math.min(untilDue, untilRenewal));
      await Promise.all([sleep(GATHER_MS), alarm]);
      clearTimeout(timer);
    }
  }

  const looking = keepLooking();

  return {
    wake() {
      if (isHeld()) wake();
    },
    look: wake,
    async stop() {
      stopping = true;
      wake();
      await within(
        timing.grace,
        looking.then(() => dispatcher?.idle()),
      );
      renewedAt = -Infinity;
      await within(timing.grace, publishers.release(service, holder)).catch((error: unknown) =>
        log.warn({ err: error, service }, "The publisher's lease was not released"),
      );
    },
  };
}
