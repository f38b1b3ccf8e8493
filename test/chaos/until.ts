import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives something. An error counts as "not yet", since anything here may be down. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>, patienceMs = 120_000) {
  const deadline = Date.now() + patienceMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause });
}
