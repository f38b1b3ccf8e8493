import { charge, chargeText } from '../budget.ts';
import { isTrue } from '../python/collections.ts';
import { explainMissing, lookUp } from '../python/lookup.ts';
import { asText, isText, Undefined, type Value } from '../python/values.ts';

export type Reader = (item: Value) => Value;

/** Reads a filter's `attribute`, such as `'tags.0.name'`, from an item. With `None`, the item itself. */
export function attributeReader(attribute: Value, otherwise: Value = null): Reader {
  const keys = isText(attribute)
    ? asText(attribute)
        .split('.')
        .map((key) => (/^\d+$/.test(key) ? Number(key) : key))
    : [attribute].filter((key) => key !== null);
  charge(keys.length);
  return (item) =>
    keys.reduce((owner: Value, key, i) => {
      charge(2);
      const value = lookUp(owner, key);
      if (value !== undefined && !(value instanceof Undefined)) return value;
      return otherwise ?? new Undefined(() => explainMissing(keys.slice(0, i + 1), owner));
    }, item);
}

/** What items are sorted and told apart by. Letter case is ignored unless it is asked for. */
export function keyReader(attribute: Value, caseSensitive: Value, otherwise: Value = null): Reader {
  const read = attributeReader(attribute, otherwise);
  if (isTrue(caseSensitive)) return read;
  return (item) => {
    const key = read(item);
    if (!isText(key)) return key;
    chargeText(asText(key).length);
    return asText(key).toLowerCase();
  };
}
