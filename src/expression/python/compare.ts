import { charge, chargeSearch, chargeText, nested, oncePerField } from '../budget.ts';
import { fail } from '../error.ts';
import type { Comparison } from '../syntax/tree.ts';
import { entriesOf, hashOf, itemsOf, lengthOf, valueAt } from './collections.ts';
import { asNumber } from './numbers.ts';
import { compareTexts } from './text.ts';
import {
  asText,
  defined,
  isDict,
  isList,
  isNumber,
  isText,
  isTuple,
  Sequence,
  typeName,
  type Value,
  wrongType,
} from './values.ts';

/** A shorter list is searched faster than it is indexed. */
const INDEXED_FROM = 32;

const textsIn = oncePerField((items: readonly Value[]) => new Set(itemsOf(items).filter(isText).map(hashOf)));

export function compare(operator: Comparison, left: Value, right: Value): boolean {
  switch (operator) {
    case '==':
      return equals(left, right);
    case '!=':
      return !equals(left, right);
    case 'in':
      return contains(right, left);
    case 'not in':
      return !contains(right, left);
    default: {
      const difference = order(left, right, operator);
      return difference === 0 ? operator.endsWith('=') : difference < 0 === operator.startsWith('<');
    }
  }
}

export function equals(left: Value, right: Value): boolean {
  if (isText(left) && isText(right)) {
    chargeText(Math.min(asText(left).length, asText(right).length));
    return asText(left) === asText(right);
  }
  charge(1);
  if (isNumber(left) && isNumber(right)) return asNumber(left) === asNumber(right);
  if (isList(left) && isList(right)) return haveEqualItems(left, right);
  if (left instanceof Sequence && right instanceof Sequence) {
    if (isTuple(left) && isTuple(right)) return haveEqualItems(left.items, right.items);
    return wrongType(isTuple(left) ? right : left, 'list');
  }
  if (isDict(left) && isDict(right)) {
    const matches = ([key, value]: readonly [Value, Value]): boolean => {
      const other = valueAt(right, key);
      return other !== undefined && equals(value, other);
    };
    return lengthOf(left) === lengthOf(right) && nested(() => entriesOf(left).every(matches));
  }
  return defined(left) === defined(right);
}

/** Negative when `left` comes first. */
export function order(left: Value, right: Value, operator = '<'): number {
  charge(1);
  if (isNumber(left) && isNumber(right)) return asNumber(left) - asNumber(right);
  if (isText(left) && isText(right)) return compareTexts(asText(left), asText(right));
  if (isList(left) && isList(right)) return orderItems(left, right, operator);
  if (isTuple(left) && isTuple(right)) return orderItems(left.items, right.items, operator);
  return badOperands(operator, left, right);
}

export function badOperands(operator: string, left: Value, right: Value): never {
  return fail('expression.badOperands', { operator, left: typeName(left), right: typeName(right) });
}

function haveEqualItems(left: readonly Value[], right: readonly Value[]): boolean {
  return (
    left.length === right.length && nested(() => left.every((item, i) => equals(item, right[i] ?? null)))
  );
}

function orderItems(left: readonly Value[], right: readonly Value[], operator: string): number {
  return nested(() => {
    for (let i = 0; i < Math.min(left.length, right.length); i++) {
      const [one, other] = [left[i] ?? null, right[i] ?? null];
      if (!equals(one, other)) return order(one, other, operator);
    }
    return left.length - right.length;
  });
}

function contains(container: Value, item: Value): boolean {
  defined(item);
  if (isDict(container)) return valueAt(container, item) !== undefined;
  if (isText(container)) {
    if (!isText(item)) badOperands('in', item, container);
    chargeSearch(asText(container), asText(item));
    return asText(container).includes(asText(item));
  }
  const isKeys = container instanceof Sequence && container.kind === 'dict_keys';
  if (isKeys) hashOf(item);
  // One list of hosts less another would otherwise cost the product of their lengths.
  const items = isKeys ? container.items : container;
  if (isText(item) && isList(items) && items.length >= INDEXED_FROM) return textsIn(items).has(hashOf(item));
  return itemsOf(container).some((candidate) => equals(candidate, item));
}
