import { setTimeout as sleep } from 'node:timers/promises';
import type { Outlet } from '../store/publishers.ts';
import type { Runtime } from './options.ts';

/** Finds other processes' news. One query serves every publisher, as an idle process does little else. */
export async function watchOutbox(
  { outbox, timing, log }: Runtime,
  publishers: ReadonlyMap<Outlet, { publisher: { look(): void } }>,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    try {
      for (const outlet of await outbox.owing([...publishers.keys()]))
        publishers.get(outlet)?.publisher.look();
    } catch (error) {
      if (!signal.aborted) log.warn({ err: error }, 'The outbox could not be read');
    }
    await sleep(timing.poll, undefined, { ref: false });
  }
}
