/** Pauses that double with each failure of the same thing, and end with its first success. */
export interface Backoff {
  readyAt(name: string): number;
  failed(name: string, atLeastMs?: number): void;
  succeeded(name: string): void;
}

const FORGOTTEN_AFTER_MS = 600_000;

export function createBackoff(firstMs: number, longestMs: number): Backoff {
  const pauses = new Map<string, { length: number; until: number }>();
  return {
    readyAt: (name) => pauses.get(name)?.until ?? 0,
    succeeded: (name) => pauses.delete(name),
    failed(name, atLeastMs = 0) {
      const now = Date.now();
      for (const [other, { until }] of pauses) if (until < now - FORGOTTEN_AFTER_MS) pauses.delete(other);
      const before = pauses.get(name);
      const length = Math.min(before ? before.length * 2 : firstMs, longestMs);
      pauses.set(name, { length, until: Math.max(now + length, now + atLeastMs, before?.until ?? 0) });
    },
  };
}
