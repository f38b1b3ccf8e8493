import { setTimeout as sleep } from 'node:timers/promises';

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** In milliseconds, like every time here. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** One after another. The results of the first `warmUp` are dropped. */
export async function sample<Result>(
  { warmUp, count }: { warmUp: number; count: number },
  measure: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const index of range(warmUp + count)) results.push(await measure(index));
  return results.slice(warmUp);
}

/** Each on time, whether or not the earlier ones are done, so that a slow answer can't thin the load. */
export function paced<Result>(
  { count, everyMs }: { count: number; everyMs: number },
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  return Promise.all(range(count).map((index) => sleep(index * everyMs).then(() => work(index))));
}

export async function inParallel(
  { count, atOnce }: { count: number; atOnce: number },
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  const queue = range(count).values();
  await Promise.all(
    range(atOnce).map(async () => {
      for (const index of queue) await work(index);
    }),
  );
}

export async function until<Found>(
  what: string,
  look: () => Found | Promise<Found>,
  { everyMs = 2, withinMs = 60_000 } = {},
): Promise<NonNullable<Found>> {
  for (const deadline = performance.now() + withinMs; performance.now() < deadline; await sleep(everyMs)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
