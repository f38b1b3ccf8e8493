import type { Json, JsonObject } from '../../core/json.ts';
import { charge, chargeResult, joinWithin, nested } from '../budget.ts';
import { entriesOf, itemsOf } from './collections.ts';
import { order } from './compare.ts';
import { badValue, repr } from './print.ts';
import { repeat, substitute } from './text.ts';
import {
  asText,
  Dict,
  type Entry,
  isDict,
  isList,
  isNumber,
  isText,
  isTuple,
  Markup,
  type Value,
  WholeFloat,
  wrongType,
} from './values.ts';

/** A value as plain JSON. What is JSON already is measured and passed on, not copied. */
export function toJson(value: Value): Json {
  chargeResult(typeof value === 'string' ? value.length + 1 : 1);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof WholeFloat) return value.value + 0;
  if (value instanceof Markup) return toJson(value.text);
  return nested(() => {
    if (isDict(value)) return dictToJson(value);
    const items = itemsOf(value);
    const converted = items.map(toJson);
    return items === value && converted.every((item, i) => item === items[i]) ? (value as Json[]) : converted;
  });
}

function dictToJson(dict: JsonObject | Dict): Json {
  const entries = entriesOf(dict).map(([key, item]): [string, Json] => {
    const name = keyText(key);
    chargeResult(name.length);
    return [name, toJson(item)];
  });
  if (!(dict instanceof Dict)) return dict;
  const object = Object.fromEntries(entries);
  // `1` and `'1'` are two keys in Python, and one in JSON.
  return Object.keys(object).length === entries.length ? object : badValue(dict);
}

/** Python's `json.dumps` as Jinja2 calls it: keys sorted, and safe inside HTML. */
export function dumpJson(value: Value, indent: string | null, level = 0): string {
  if (value === null || typeof value === 'boolean') return String(value);
  if (isNumber(value)) return repr(value);
  if (isText(value)) return dumpText(asText(value));
  const dumpItem = (item: Value): string => dumpJson(item, indent, level + 1);
  const dumpEntry = ([key, item]: Entry): string => `${dumpText(keyText(key))}: ${dumpItem(item)}`;
  const layOut = <Item>(items: readonly Item[], dump: (item: Item) => string): string => {
    if (indent === null || items.length === 0) return nested(() => joinWithin(items, ', ', dump));
    const [inner, outer] = [`\n${repeat(indent, level + 1)}`, `\n${repeat(indent, level)}`];
    return inner + nested(() => joinWithin(items, `,${inner}`, dump)) + outer;
  };
  if (isDict(value))
    return `{${layOut(
      entriesOf(value).toSorted(([a], [b]) => order(a, b)),
      dumpEntry,
    )}}`;
  return isList(value) || isTuple(value) ? `[${layOut(itemsOf(value), dumpItem)}]` : wrongType(value, 'JSON');
}

function keyText(key: Value): string {
  if (isText(key)) return asText(key);
  return key === null || isNumber(key) ? dumpJson(key, null) : wrongType(key, 'str');
}

function dumpText(text: string): string {
  charge(2);
  return substitute(
    JSON.stringify(text),
    /[<>&'\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
