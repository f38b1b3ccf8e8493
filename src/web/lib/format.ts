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

/** Making a formatter takes far longer than using one, and a list uses hundreds. */
function perLanguage<Formatter>(make: (locale: string) => Formatter): () => Formatter {
  const made: Partial<Record<string, Formatter>> = {};
  return () => {
    const locale = language.get();
    made[locale] ??= make(locale);
    return made[locale];
  };
}

const relative = perLanguage((locale) => new Intl.RelativeTimeFormat(locale));
const inWords = perLanguage((locale) => new Intl.RelativeTimeFormat(locale, { numeric: 'auto' }));
const full = perLanguage(
  (locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'long' }),
);

/** "3 hours ago", "in 5 minutes", or "now" within a minute. */
export function relativeTime(time: number, now: number): string {
  const seconds = (time - now) / 1000;
  const found = SECONDS.find(([, size]) => size >= 60 && Math.abs(seconds) >= size);
  if (!found) return inWords().format(0, 'second');
  return relative().format(Math.trunc(seconds / found[1]), found[0]);
}

export function fullTime(time: string): string {
  return full().format(new Date(time));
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
