import { type JsonObject, own } from '../../core/json.ts';
import { charge, chargeText, joinWithin, nested, oncePerField } from '../budget.ts';
import { fail } from '../error.ts';
import { asInt, asNumber } from './numbers.ts';
import { codePoints, sliceText } from './text.ts';
import {
  asText,
  Dict,
  defined,
  type Entry,
  isDict,
  isList,
  isNumber,
  isText,
  isTuple,
  Markup,
  NO_ELSE,
  Sequence,
  type Value,
  wrongType,
} from './values.ts';

/** Equal for the values that Python takes for one key: `1`, `1.0` and `True`. */
export function hashOf(key: Value): string {
  if (key === null) return 'None';
  if (isNumber(key)) return String(asNumber(key));
  if (isTuple(key)) return nested(() => `(${joinWithin(key.items, ',', hashOf)})`);
  const text = isText(key) ? asText(key) : wrongType(key, 'str/int/float/tuple');
  // V8 hashes a very long text by its length alone, so each such key is compared with every other.
  charge(4 + text.length / 4);
  return `${text.length}"${text}`;
}

export function dictOf(entries: readonly Entry[]): Dict {
  const dict = new Dict();
  for (const [key, value] of entries) put(dict, key, value);
  return dict;
}

export function put(dict: Dict, key: Value, value: Value): void {
  const hash = hashOf(key);
  const earlier = dict.byHash.get(hash);
  dict.byHash.set(hash, [earlier ? earlier[0] : key, value]);
}

export function entriesOf(dict: Value): readonly Entry[] {
  if (!isDict(dict)) wrongType(dict, 'dict');
  const entries = dict instanceof Dict ? [...dict.byHash.values()] : Object.entries(dict);
  charge(entries.length * 4);
  return entries;
}

export function valueAt(dict: JsonObject | Dict, key: Value): Value | undefined {
  if (dict instanceof Dict) return dict.byHash.get(hashOf(key))?.[1];
  if (isText(key)) {
    chargeText(asText(key).length);
    return own(dict, asText(key));
  }
  // An object has only texts for keys, but a list is still refused as one.
  hashOf(key);
  return undefined;
}

export const keysOf = oncePerField((dict: JsonObject | Dict): readonly Value[] =>
  entriesOf(dict).map(([key]) => key),
);

/** What a `for` would visit. */
export function itemsOf(value: Value): readonly Value[] {
  if (value instanceof Sequence && value.kind === 'generator') {
    if (value.spent) wrongType(value, 'list');
    value.spent = true;
  }
  const items = heldBy(value);
  if (typeof items !== 'string' && !isList(items)) wrongType(value, 'list');
  charge(items.length);
  return typeof items === 'string' ? items.split('') : items;
}

function heldBy(value: Value): Value {
  if (isDict(value)) return keysOf(value);
  if (isText(value)) return codePoints(asText(value));
  return value instanceof Sequence ? value.items : value;
}

export function lengthOf(value: Value): number {
  if (isList(value)) return value.length;
  if (isText(value)) return codePoints(asText(value)).length;
  if (isDict(value)) return keysOf(value).length;
  return value instanceof Sequence && value.kind !== 'generator'
    ? value.items.length
    : wrongType(value, 'list/str/dict');
}

/** In Jinja2 even an empty generator is true, which nobody means, so that fails here. */
export function isTrue(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value === NO_ELSE) return false;
  if (isNumber(value)) return asNumber(value) !== 0;
  return lengthOf(defined(value)) > 0;
}

/** The items of what can be reached by position. */
export function indexable(value: Value): string | readonly Value[] | undefined {
  if (isList(value)) return value;
  if (isText(value)) return codePoints(asText(value));
  return value instanceof Sequence && (value.kind === 'tuple' || value.kind === 'range')
    ? value.items
    : undefined;
}

/** Gives a text the marking of the value that it was made from. */
export function textLike(original: Value, text: string): Value {
  return original instanceof Markup ? new Markup(text) : text;
}

export function slice(value: Value, [from = null, to = null, by = null]: readonly Value[]): Value {
  const items = indexable(value) ?? wrongType(value, 'list/str');
  const step = by === null ? 1 : asInt(by);
  if (step === 0) fail('expression.zeroStep');
  const [lowest, highest] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const place = (bound: Value, otherwise: number): number => {
    if (bound === null) return otherwise;
    const index = asInt(bound);
    return Math.min(Math.max(index < 0 ? index + items.length : index, lowest), highest);
  };
  const [start, end] = [place(from, step > 0 ? lowest : highest), place(to, step > 0 ? highest : lowest)];
  if (isText(value) && step === 1) return textLike(value, sliceText(asText(value), start, end));
  const length = Math.max(Math.ceil((end - start) / step), 0);
  charge(length);
  const picked = Array.from({ length }, (_, i) => items[start + i * step] ?? null);
  if (isText(value)) return textLike(value, picked.join(''));
  return value instanceof Sequence ? new Sequence(value.kind, picked) : picked;
}
