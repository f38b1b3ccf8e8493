import { parseDuration } from '../../core/duration.ts';
import { shorten } from '../../text/shorten.ts';
import { fail } from '../error.ts';
import { str } from '../python/print.ts';
import { asText, type Value } from '../python/values.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+-]\d\d:?\d\d)?)?$/;
const MAX_DURATION_LENGTH = 40;

export function isoText(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

/** Moves an ISO time by a duration such as `-5m`. A time with no offset is UTC. */
export function shift(time: Value, by: Value): string {
  const moved = readTime(asText(time).trim()) + Math.round(readSeconds(str(by).trim()) * 1000);
  const year = new Date(moved).getUTCFullYear();
  return year >= 0 && year <= 9999 ? isoText(moved) : badDuration(str(by));
}

function readTime(text: string): number {
  const [, day = '', clock = '00:00', offset = 'Z'] = ISO_TIME.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}${offset.replace(/(\d\d)(\d\d)/, '$1:$2')}`);
  // `Date` takes the 30th of February for a day in March.
  const isReal = day && !Number.isNaN(time) && isoText(Date.parse(day)).startsWith(day);
  return isReal ? time : fail('expression.badTime', { value: shorten(text, 60) });
}

function readSeconds(text: string): number {
  const seconds = text.length > MAX_DURATION_LENGTH ? undefined : parseDuration(text.replace(/^[+-]/, ''));
  return (text.startsWith('-') ? -1 : 1) * (seconds ?? badDuration(text));
}

function badDuration(text: string): never {
  return fail('expression.badDuration', { value: shorten(text, 60) });
}
