import type { ChatCall } from '../store/publishers.ts';
import type { RateRule } from './transport.ts';

/** A service's rate budget, as its publisher has spent it. */
export interface Budget {
  /** The earliest time for such a call. A `paced` one also keeps an even distance from the last. */
  readyAt(rules: readonly RateRule[], paced: boolean): number;
  take(rules: readonly RateRule[], now: number): Spending;
  hold(keys: readonly string[], until: number): void;
}

interface Spending {
  /** The service may have counted the call at any moment up to now. */
  end(now: number): void;
  /** No call was made after all. */
  refund(): void;
}

interface Use {
  began: number;
  /** Infinite while it is in flight. */
  ended: number;
  windowMs: number;
}

/** A call is stored before it is made, so the service saw it somewhat later. */
export const STORED_CALL_SLACK_MS = 500;
/** A call in flight holds its place. This is how soon to look again, as its end is not known. */
const IN_FLIGHT_MS = 100;

export function createBudget(earlier: readonly ChatCall[]): Budget {
  const uses = new Map<string, Use[]>();
  const holds = new Map<string, number>();

  function add(keys: readonly string[], use: Use): void {
    for (const key of keys) uses.set(key, [...(uses.get(key) ?? []), use]);
  }

  function keep(isKept: (use: Use) => boolean): void {
    for (const [key, list] of uses) {
      const kept = list.filter(isKept);
      if (kept.length > 0) uses.set(key, kept);
      else uses.delete(key);
    }
  }

  function hold(keys: readonly string[], until: number): void {
    for (const key of keys) holds.set(key, Math.max(until, holds.get(key) ?? 0));
  }

  function readyUnder({ key, limit, windowMs }: RateRule, paced: boolean): number {
    const list = uses.get(key) ?? [];
    const last = list.at(-1);
    const evenly = paced && last ? last.began + windowMs / limit : 0;
    const ends = list.length < limit ? [] : list.map(({ ended }) => ended).sort((a, b) => (a < b ? -1 : 1));
    const leaves = ends.at(-limit) ?? -Infinity;
    const hasRoom = leaves === Infinity ? Date.now() + IN_FLIGHT_MS : leaves + windowMs + 1;
    return Math.max(evenly, hasRoom, holds.get(key) ?? 0);
  }

  for (const { keys, at, windowMs, holdsUntil } of earlier) {
    if (holdsUntil) hold(keys, holdsUntil);
    else add(keys, { began: at, ended: at + STORED_CALL_SLACK_MS, windowMs });
  }

  return {
    hold,
    readyAt: (rules, paced) => Math.max(0, ...rules.map((rule) => readyUnder(rule, paced))),
    take(rules, now) {
      const use = { began: now, ended: Infinity, windowMs: longestWindow(rules) };
      keep(({ ended, windowMs }) => ended + windowMs >= now);
      add(keysOf(rules), use);
      return {
        end(time) {
          use.ended = time;
        },
        refund: () => keep((other) => other !== use),
      };
    },
  };
}

export function keysOf(rules: readonly RateRule[]): string[] {
  return [...new Set(rules.map(({ key }) => key))];
}

export function longestWindow(rules: readonly RateRule[]): number {
  return Math.max(0, ...rules.map(({ windowMs }) => windowMs));
}
