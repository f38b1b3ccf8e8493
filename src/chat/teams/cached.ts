import { LRUCache } from 'lru-cache';
import type { Clock } from '../../core/clock.ts';

export type Cached<Value> = (key: string, load: () => Promise<Value>) => Promise<Value>;

/** Loads once per key for a while, also for callers who come meanwhile. A failure is not kept. */
export function cached<Value>(ms: number, clock: Clock): Cached<Value> {
  const entries = new LRUCache<string, { value: Promise<Value>; until: number }>({ max: 5000 });
  return (key, load) => {
    const entry = entries.get(key);
    if (entry && entry.until > clock()) return entry.value;
    const value = load();
    entries.set(key, { value, until: clock() + ms });
    value.catch(() => entries.delete(key));
    return value;
  };
}
