import { language } from './text.ts';

type Unit = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second';

const SECONDS: readonly [Unit, number][] = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
];

/** "3 hours ago", "in 5 minutes", or "now" within a minute. */
export function relativeTime(time: number, now: number): string {
  const seconds = (time - now) / 1000;
  const found = SECONDS.find(([, size]) => size >= 60 && Math.abs(seconds) >= size);
  if (!found) return new Intl.RelativeTimeFormat(language.get(), { numeric: 'auto' }).format(0, 'second');
  return new Intl.RelativeTimeFormat(language.get()).format(Math.trunc(seconds / found[1]), found[0]);
}

export function fullTime(time: string): string {
  return new Date(time).toLocaleString(language.get(), { dateStyle: 'medium', timeStyle: 'long' });
}

/** In its two largest units: "1 hr 5 min". */
export function duration(seconds: number): string {
  const inUnit = (unit: Unit, amount: number): string =>
    amount.toLocaleString(language.get(), { style: 'unit', unit, maximumFractionDigits: 1 });
  if (seconds < 10) return inUnit('second', seconds);
  let left = Math.round(seconds);
  const parts = SECONDS.slice(2).flatMap(([unit, size]) => {
    const amount = Math.floor(left / size);
    left %= size;
    return amount > 0 ? [inUnit(unit, amount)] : [];
  });
  return parts.slice(0, 2).join(' ');
}

/** Nothing, until there is both a start and an end. */
export function elapsed(start: string | null, end: string | null): string | undefined {
  return start && end ? duration((Date.parse(end) - Date.parse(start)) / 1000) : undefined;
}
