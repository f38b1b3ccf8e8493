import { unsupported } from '../error.ts';
import { calculate } from '../python/arithmetic.ts';
import { indexable } from '../python/collections.ts';
import { compare, equals } from '../python/compare.ts';
import { str } from '../python/print.ts';
import {
  defined,
  isDict,
  isFloat,
  isNumber,
  isText,
  Markup,
  Namespace,
  Undefined,
  type Value,
} from '../python/values.ts';
import type { Comparison } from '../syntax/tree.ts';
import { type Builtin, type Builtins, define, takingUndefined } from './builtin.ts';
import { isLower, isUpper } from './letter-case.ts';

export const TESTS: Builtins = {
  defined: takingUndefined(define('', (value) => !(value instanceof Undefined))),
  undefined: takingUndefined(define('', (value) => value instanceof Undefined)),
  none: test((value) => value === null),
  boolean: test((value) => typeof value === 'boolean'),
  true: test((value) => value === true),
  false: test((value) => value === false),
  integer: test(Number.isInteger),
  float: test(isFloat),
  number: test(isNumber),
  string: test(isText),
  mapping: test(isDict),
  sequence: test((value) => isDict(value) || indexable(value) !== undefined),
  iterable: test((value) => value !== null && !isNumber(value) && !(value instanceof Namespace)),
  callable: test(() => false),
  escaped: test((value) => value instanceof Markup),
  lower: test((value) => isLower(str(value))),
  upper: test((value) => isUpper(str(value))),
  odd: test((value) => equals(calculate('%', value, 2), 1)),
  even: test((value) => equals(calculate('%', value, 2), 0)),
  divisibleby: define('num', (value, divisor) => equals(calculate('%', value, divisor), 0)),
  sameas: define('other', isSame),
  in: define('seq', (value, container) => compare('in', value, container)),
  ...comparisons('==', 'eq', 'equalto'),
  ...comparisons('!=', 'ne'),
  ...comparisons('<', 'lt', 'lessthan'),
  ...comparisons('<=', 'le'),
  ...comparisons('>', 'gt', 'greaterthan'),
  ...comparisons('>=', 'ge'),
};

function test(holds: (value: Value) => boolean): Builtin {
  return define('', (value) => holds(defined(value)));
}

function comparisons(operator: Comparison, ...names: string[]): Builtins {
  const builtin = define('other', (value, other) => compare(operator, value, other));
  return Object.fromEntries([operator, ...names].map((name) => [name, builtin]));
}

/** Whether two equal numbers or texts are one object is an accident of Python's memory. */
function isSame(value: Value, other: Value): boolean {
  const isSingleton = [value, other].some((side) => side === null || typeof side === 'boolean');
  return isSingleton ? value === other : equals(value, other) && unsupported('sameas');
}
