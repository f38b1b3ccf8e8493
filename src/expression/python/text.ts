import { charge, chargeText, checkSize } from '../budget.ts';

/** What Python takes for whitespace, as the inside of a character class. */
export const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const ONE_SPACE = new RegExp(`[${SPACE}]`);
const BREAKS = '\\n-\\r\\x1c-\\x1e\\x85\\u2028\\u2029';
const LINE = new RegExp(`([^${BREAKS}]*)(?:\\r\\n|[${BREAKS}])|([^${BREAKS}]+)`, 'g');
const SURROGATE = /[\ud800-\udfff]/;
const HTML_ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&#34;',
  "'": '&#39;',
};

/** Indexable by code point, as Python's texts are. Most texts already are. */
export function codePoints(text: string): string | string[] {
  chargeText(text.length);
  if (!SURROGATE.test(text)) return text;
  charge(text.length / 2);
  return Array.from(text);
}

export function sliceText(text: string, start: number, end?: number): string {
  const part = codePoints(text).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

export function compareTexts(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  charge(at / 8);
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

export function strip(text: string, characters: string | null, sides = { start: true, end: true }): string {
  const set = characters === null ? undefined : new Set(codePoints(characters));
  const points = set ? codePoints(text) : text;
  const strips = (point = ''): boolean => (set ? set.has(point) : ONE_SPACE.test(point));
  let [start, end] = [0, points.length];
  while (sides.start && start < end && strips(points[start])) start++;
  while (sides.end && start < end && strips(points[end - 1])) end--;
  charge((characters?.length ?? 0) + (points.length - end + start) / 2);
  return set ? sliceText(text, start, end) : text.slice(start, end);
}

/** Every match of a global pattern, each paid for as it is found. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  chargeText(text.length);
  return Array.from(text.matchAll(pattern), (match) => {
    charge(6);
    return match;
  });
}

/** `replace` with a global pattern, within the budget. */
export function substitute(text: string, pattern: RegExp, change: (found: string) => string): string {
  chargeText(text.length);
  let size = text.length;
  return text.replace(pattern, (found) => {
    const changed = change(found);
    size += changed.length - found.length;
    charge(4);
    checkSize(size, text.length);
    return changed;
  });
}

export function splitLines(text: string, keepEnds = false): string[] {
  return matchesOf(text, LINE).map(([whole, line]) => (keepEnds ? whole : (line ?? whole)));
}

export function repeat(text: string, times: number): string {
  const count = Math.max(times, 0);
  checkSize(text.length * count);
  chargeText(text.length * count);
  return text.repeat(count);
}

/** Widens a text. `leftShare` says how much of the gap goes before it. */
export function pad(text: string, width: number, fill: string, leftShare: (gap: number) => number): string {
  const gap = Math.max(width - codePoints(text).length, 0);
  const left = leftShare(gap);
  return repeat(fill, left) + text + repeat(fill, gap - left);
}

export function escapeHtml(text: string): string {
  return substitute(text, /[&<>"']/g, (character) => HTML_ESCAPES[character] ?? character);
}
