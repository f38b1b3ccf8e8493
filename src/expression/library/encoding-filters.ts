import type { Json } from '../../core/json.ts';
import { charge, checkSize, joinWithin, nested } from '../budget.ts';
import { fail } from '../error.ts';
import { entriesOf, isTrue, itemsOf } from '../python/collections.ts';
import { dumpJson } from '../python/json.ts';
import { asInt, int } from '../python/numbers.ts';
import { badValue, escaped, str } from '../python/print.ts';
import { repeat, substitute } from '../python/text.ts';
import {
  asText,
  type Entry,
  isDict,
  isNumber,
  isText,
  Markup,
  NO_ELSE,
  type Value,
} from '../python/values.ts';
import { type Builtins, define } from './builtin.ts';
import { pairOf } from './functions.ts';

const ESCAPE = define('', escaped);

export const ENCODING_FILTERS: Builtins = {
  safe: define('', (value) => new Markup(str(value))),
  escape: ESCAPE,
  e: ESCAPE,
  forceescape: define('', (value) => escaped(str(value))),
  xmlattr: define('autospace?', (dict, autospace = true) => {
    const text = joinWithin(
      entriesOf(dict).filter(([, value]) => value !== null && value !== NO_ELSE),
      ' ',
      xmlAttribute,
    );
    return text && isTrue(autospace) ? ` ${text}` : text;
  }),
  tojson: define('indent?', (value, indent = null) => {
    if (isText(indent) && /[<>&']/.test(asText(indent))) badValue(indent);
    return new Markup(dumpJson(value, indent === null ? null : indentOf(indent)));
  }),
  fromjson: define('', (text) => parseJson(asText(text))),
  urlencode: define('', (value) => {
    if (isText(value) || isNumber(value) || value === null) return quote(value).replaceAll('%2F', '/');
    const pairs = isDict(value) ? entriesOf(value) : itemsOf(value).map(pairOf);
    return joinWithin(pairs, '&', (pair) => pair.map(quote).join('=').replaceAll('%20', '+'));
  }),
  b64encode: define('', (value) => {
    const bytes = new TextEncoder().encode(wellFormed(asText(value)));
    checkSize((bytes.length * 4) / 3);
    charge(bytes.length);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  }),
  b64decode: define('', (value) => decodeBase64(asText(value))),
};

/** An indent is given as a text or as a number of spaces. */
export function indentOf(indent: Value): string {
  return isText(indent) ? asText(indent) : repeat(' ', asInt(indent));
}

function xmlAttribute([name, value]: Entry): string {
  if (/[\t-\r />=]/.test(asText(name))) badValue(name);
  return `${escaped(name).text}="${escaped(value).text}"`;
}

/** Half of a surrogate pair has no UTF-8. */
function wellFormed(text: string): string {
  return /\p{Surrogate}/u.test(text) ? badValue(text) : text;
}

function quote(value: Value): string {
  const encoded = encodeURIComponent(wellFormed(str(value)));
  return substitute(encoded, /[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

function parseJson(text: string): Json {
  charge(text.length / 4);
  let parsed: Json;
  try {
    parsed = JSON.parse(text);
  } catch {
    return fail('expression.badJson');
  }
  checkNumbers(parsed);
  return parsed;
}

/** `JSON.parse` rounds a long integer, and makes Infinity of `1e999`, without a word. */
function checkNumbers(value: Json): void {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) int(value);
  if (typeof value === 'object' && value !== null) nested(() => Object.values(value).forEach(checkNumbers));
}

function decodeBase64(text: string): string {
  charge(text.length / 2);
  try {
    const bytes = Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return fail('expression.badBase64');
  }
}
