import { LRUCache } from 'lru-cache';
import type { Clock } from '../core/clock.ts';

export interface Cached<Value> {
  (key: string, load: () => Promise<Value>): Promise<Value>;
  /** For what was learnt another way. */
  set(key: string, value: Promise<Value>): void;
}

/** Loads once per key for a while, also for callers who come meanwhile. A failure is not kept. */
export function cached<Value>(ttl: number, clock: Clock): Cached<Value> {
  const entries = new LRUCache<string, Promise<Value>>({
    max: 10_000,
    ttl,
    perf: { now: clock },
    ttlResolution: 0,
  });

  function set(key: string, value: Promise<Value>): Promise<Value> {
    entries.set(key, value);
    value.catch(() => entries.delete(key));
    return value;
  }

  const get = (key: string, load: () => Promise<Value>): Promise<Value> =>
    entries.get(key) ?? set(key, load());
  return Object.assign(get, { set });
}
