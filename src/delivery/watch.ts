import { setTimeout as sleep } from 'node:timers/promises';
import type { Outlet } from '../store/publishers.ts';
import type { Runtime } from './options.ts';

/** Wakes each publisher to which anything is owed, by any process. It is all that delivery does while idle. */
export async function watchOutbox(
  { outbox, timing, log, wake }: Runtime,
  outlets: Outlet[],
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    try {
      for (const outlet of await outbox.owing(outlets)) wake(outlet);
    } catch (error) {
      if (!signal.aborted) log.warn({ err: error }, 'The outbox could not be read');
    }
    await sleep(timing.poll, undefined, { signal }).catch(() => undefined);
  }
}
