import { LRUCache } from 'lru-cache';
import type { Clock } from './clock.ts';

export interface Rate {
  perSecond: number;
  /** How many may come at once, after a quiet time. */
  burst: number;
}

/** A rate for each key, in this process. */
export interface Allowance {
  /** Whole seconds until the key may be used again; 0 if it may now. */
  wait(key: string): number;
  spend(key: string): void;
  /** Spends if it need not wait, and gives the wait. */
  take(key: string): number;
}

/** Past this many, the key that has been quiet longest is forgotten, and starts afresh. */
export const MOST_KEYS = 10_000;

export function createAllowance({ perSecond, burst }: Rate, clock: Clock): Allowance {
  const costMs = 1000 / perSecond;
  const paidUpAt = new LRUCache<string, number>({ maxSize: MOST_KEYS, sizeCalculation: () => 1 });

  function wait(key: string): number {
    const owedMs = (paidUpAt.get(key) ?? 0) - clock();
    return Math.max(0, Math.ceil((owedMs - (burst - 1) * costMs) / 1000));
  }
  function spend(key: string): void {
    paidUpAt.set(key, Math.max(paidUpAt.get(key) ?? 0, clock()) + costMs);
  }
  return {
    wait,
    spend,
    take(key) {
      const seconds = wait(key);
      if (seconds === 0) spend(key);
      return seconds;
    },
  };
}
