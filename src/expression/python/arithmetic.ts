import { charge, chargeText, checkSize } from '../budget.ts';
import { fail } from '../error.ts';
import type { Arithmetic } from '../syntax/tree.ts';
import { textLike } from './collections.ts';
import { badOperands } from './compare.ts';
import { asInt, asNumber, divmod, float, int, power } from './numbers.ts';
import { formatPercent } from './percent-format.ts';
import { escaped } from './print.ts';
import { repeat } from './text.ts';
import { asText, isFloat, isList, isNumber, isText, isTuple, Markup, tuple, type Value } from './values.ts';

type Operator = Arithmetic | '**';

const ON_NUMBERS: Record<Operator, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => (right === 0 ? fail('expression.divisionByZero') : left / right),
  '//': (left, right) => divmod(left, right)[0],
  '%': (left, right) => divmod(left, right)[1],
  '**': power,
};

export function calculate(operator: Operator, left: Value, right: Value): Value {
  if (isNumber(left) && isNumber(right)) {
    const result = ON_NUMBERS[operator](asNumber(left), asNumber(right));
    const leavesInts = operator === '/' || (operator === '**' && asNumber(right) < 0);
    return leavesInts || isFloat(left) || isFloat(right) ? float(result) : int(result);
  }
  if (operator === '%' && isText(left)) return formatPercent(left, right);
  if (operator === '+') return concatenate(left, right) ?? badOperands(operator, left, right);
  if (operator !== '*') return badOperands(operator, left, right);
  return multiply(left, right) ?? multiply(right, left) ?? badOperands(operator, left, right);
}

/** Changes a number and keeps it an int or a float. */
export function changeNumber(value: Value, change: (number: number) => number): Value {
  return (isFloat(value) ? float : int)(change(asNumber(value)));
}

function concatenate(left: Value, right: Value): Value | undefined {
  if (isText(left) && isText(right)) {
    const size = asText(left).length + asText(right).length;
    checkSize(size);
    chargeText(size);
    if (typeof left === 'string' && typeof right === 'string') return left + right;
    return new Markup(escaped(left).text + escaped(right).text);
  }
  if (isTuple(left) && isTuple(right)) return tuple(joinLists([left.items, right.items]));
  return isList(left) && isList(right) ? joinLists([left, right]) : undefined;
}

export function joinLists(lists: readonly (readonly Value[])[]): Value[] {
  const length = lists.reduce((total, list) => total + list.length, 0);
  checkSize(length);
  charge(length / 4);
  // `flat` takes several times as long.
  const joined = new Array<Value>(length);
  let at = 0;
  for (const list of lists) for (const item of list) joined[at++] = item;
  return joined;
}

function multiply(value: Value, times: Value): Value | undefined {
  if (!isNumber(times) || isFloat(times)) return undefined;
  if (isText(value)) return textLike(value, repeat(asText(value), asInt(times)));
  if (isTuple(value)) return tuple(repeatList(value.items, asInt(times)));
  return isList(value) ? repeatList(value, asInt(times)) : undefined;
}

export function repeatList(items: readonly Value[], times: number): Value[] {
  const length = items.length * Math.max(times, 0);
  checkSize(length);
  charge(length);
  return Array.from({ length }, (_, i) => items[i % items.length] ?? null);
}
