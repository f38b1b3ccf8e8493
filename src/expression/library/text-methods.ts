import { charge, chargeSearch, chargeText, checkSize, joinWithin } from '../budget.ts';
import { unsupported } from '../error.ts';
import { formatBraces } from '../python/brace-format.ts';
import { dictOf, itemsOf } from '../python/collections.ts';
import { asInt } from '../python/numbers.ts';
import { badValue } from '../python/print.ts';
import { codePoints, matchesOf, pad, SPACE, sliceText, splitLines, strip } from '../python/text.ts';
import { asText, isTuple, tuple, type Value } from '../python/values.ts';
import { type Builtin, type Builtins, define, variadic } from './builtin.ts';
import { capitalize, foldCase, isLower, isUpper, swapCase, titleByLetters } from './letter-case.ts';

const WORDS = new RegExp(`[^${SPACE}]+`, 'g');

export const TEXT_METHODS: Builtins = {
  upper: onText('', (text) => text.toUpperCase()),
  lower: onText('', (text) => text.toLowerCase()),
  casefold: onText('', foldCase),
  capitalize: onText('', capitalize),
  title: onText('', titleByLetters),
  swapcase: onText('', swapCase),
  strip: stripping({ start: true, end: true }),
  lstrip: stripping({ start: true, end: false }),
  rstrip: stripping({ start: false, end: true }),
  removeprefix: onText('prefix', (text, prefix) =>
    text.startsWith(asText(prefix)) ? text.slice(asText(prefix).length) : text,
  ),
  removesuffix: onText('suffix', (text, suffix) =>
    text.endsWith(asText(suffix)) ? text.slice(0, text.length - asText(suffix).length) : text,
  ),
  startswith: affix((text, prefix) => text.startsWith(prefix)),
  endswith: affix((text, suffix) => text.endsWith(suffix)),
  find: finding(indexOf, () => -1),
  rfind: finding(lastIndexOf, () => -1),
  index: finding(indexOf, badValue),
  rindex: finding(lastIndexOf, badValue),
  count: onText('sub start? end?', (text, sub, start = null, end = null) => {
    const [wanted, part] = [asText(sub), window(text, start, end)];
    return part ? cutAt(part.text, wanted).length - 1 : 0;
  }),
  replace: onText('old new count?', (text, old, added, count = -1) =>
    replace(text, asText(old), asText(added), asInt(count)),
  ),
  split: onText('sep? maxsplit?', (text, separator = null, limit = -1) =>
    split(text, separator, asInt(limit)),
  ),
  rsplit: onText('sep? maxsplit?', (text, separator = null, limit = -1) => {
    const backwards = separator === null ? null : reverse(asText(separator));
    return split(reverse(text), backwards, asInt(limit)).map(reverse).reverse();
  }),
  splitlines: onText('keepends?', (text, keepEnds = false) => splitLines(text, asInt(keepEnds) !== 0)),
  partition: partitioning(indexOf, (text) => [text, '', '']),
  rpartition: partitioning(lastIndexOf, (text) => ['', '', text]),
  join: onText('iterable', (text, items) => joinWithin(itemsOf(items), text, asText)),
  center: onText('width fillchar?', (text, width, fill = ' ') => center(text, asInt(width), fillOf(fill))),
  ljust: onText('width fillchar?', (text, width, fill = ' ') =>
    pad(text, asInt(width), fillOf(fill), () => 0),
  ),
  rjust: onText('width fillchar?', (text, width, fill = ' ') =>
    pad(text, asInt(width), fillOf(fill), (gap) => gap),
  ),
  zfill: onText('width', (text, width) => {
    const sign = /^[+-]/.test(text) ? text.charAt(0) : '';
    return sign + pad(text.slice(sign.length), asInt(width) - sign.length, '0', (gap) => gap);
  }),
  format: variadic((text, { positional, named }) => formatBraces(asText(text), positional, dictOf(named))),
  islower: onText('', isLower),
  isupper: onText('', isUpper),
  isalpha: lacking(/\P{L}/u),
  isalnum: lacking(/[^\p{L}\p{N}]/u),
  isdecimal: lacking(/\P{Nd}/u),
  isspace: lacking(new RegExp(`[^${SPACE}]`)),
  isascii: onText('', (text) => !/\P{ASCII}/u.test(text)),
  // JavaScript can't tell which other numerals, such as ² and 三, count.
  isdigit: numerals('isdigit', /[^\p{Nd}\p{No}]/u),
  isnumeric: numerals('isnumeric', /[^\p{N}\p{Script=Han}]/u),
};

export function replace(text: string, old: string, added: string, limit: number): string {
  const pieces = cutAt(text, old, limit);
  charge(pieces.length);
  checkSize(text.length + (pieces.length - 1) * (added.length - old.length), text.length);
  chargeText(pieces.length * added.length);
  return pieces.join(added);
}

export function center(text: string, width: number, fill: string): string {
  return pad(text, width, fill, (gap) => Math.floor(gap / 2) + (gap & width & 1));
}

function onText(signature: string, run: (text: string, ...args: Value[]) => Value): Builtin {
  return define(signature, (text, ...args) => run(asText(text), ...args));
}

function stripping(sides: { start: boolean; end: boolean }): Builtin {
  return onText('chars?', (text, characters = null) =>
    strip(text, characters === null ? null : asText(characters), sides),
  );
}

function lacking(other: RegExp): Builtin {
  return onText('', (text) => text !== '' && !other.test(text));
}

function numerals(name: string, other: RegExp): Builtin {
  return onText(
    '',
    (text) => text !== '' && !other.test(text) && (!/\P{Nd}/u.test(text) || unsupported(name)),
  );
}

function affix(has: (text: string, affix: string) => boolean): Builtin {
  return onText('text start? end?', (text, wanted, start = null, end = null) => {
    const part = window(text, start, end);
    return (isTuple(wanted) ? itemsOf(wanted) : [wanted]).map(asText).some((candidate) => {
      chargeText(candidate.length);
      return part !== undefined && has(part.text, candidate);
    });
  });
}

function indexOf(text: string, wanted: string): number {
  chargeSearch(text, wanted);
  return text.indexOf(wanted);
}

function lastIndexOf(text: string, wanted: string): number {
  chargeSearch(text, wanted);
  return text.lastIndexOf(wanted);
}

function finding(search: typeof indexOf, missing: (wanted: Value) => number): Builtin {
  return onText('sub start? end?', (text, sub, start = null, end = null) => {
    const [wanted, part] = [asText(sub), window(text, start, end)];
    const at = part ? search(part.text, wanted) : -1;
    return part && at >= 0 ? part.offset + codePoints(part.text.slice(0, at)).length : missing(sub);
  });
}

function partitioning(search: typeof indexOf, missing: (text: string) => string[]): Builtin {
  return onText('sep', (text, given) => {
    const separator = asText(given) || badValue(given);
    const at = search(text, separator);
    return tuple(at < 0 ? missing(text) : [text.slice(0, at), separator, text.slice(at + separator.length)]);
  });
}

/** The part of a text between two optional bounds. Crossed bounds hold nothing, not even an empty text. */
function window(text: string, start: Value, end: Value): { text: string; offset: number } | undefined {
  if (start === null && end === null) return { text, offset: 0 };
  const { length } = codePoints(text);
  const place = (index: number): number => (index < 0 ? Math.max(index + length, 0) : index);
  const [from, to] = [place(asInt(start ?? 0)), Math.min(place(asInt(end ?? length)), length)];
  return from > to ? undefined : { text: sliceText(text, from, to), offset: from };
}

/** The pieces around the first `limit` separators. An empty separator stands between all characters. */
function cutAt(text: string, separator: string, limit = -1): string[] {
  chargeSearch(text, separator);
  const pieces = separator ? text.split(separator) : ['', ...itemsOf(text).map(asText), ''];
  charge(pieces.length);
  if (limit < 0 || limit >= pieces.length) return pieces;
  return [...pieces.slice(0, limit), pieces.slice(limit).join(separator)];
}

function split(text: string, separator: Value, limit: number): string[] {
  if (separator !== null) return cutAt(text, asText(separator) || badValue(separator), limit);
  const words = matchesOf(text, WORDS).slice(0, limit < 0 ? undefined : limit + 1);
  return words.map((word, i) => (i === limit ? text.slice(word.index) : word[0]));
}

function reverse(text: string): string {
  return itemsOf(text).toReversed().join('');
}

function fillOf(fill: Value): string {
  return codePoints(asText(fill)).length === 1 ? asText(fill) : badValue(fill);
}
