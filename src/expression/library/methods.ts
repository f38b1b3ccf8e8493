import { own } from '../../core/json.ts';
import { fail, unsupported } from '../error.ts';
import { entriesOf, itemsOf, keysOf, valueAt } from '../python/collections.ts';
import { equals } from '../python/compare.ts';
import { badValue } from '../python/print.ts';
import {
  isDict,
  isList,
  isTuple,
  Loop,
  Markup,
  Sequence,
  tuple,
  typeName,
  type Value,
  wrongType,
} from '../python/values.ts';
import {
  type Arguments,
  type Builtins,
  badArguments,
  define,
  findBuiltin,
  invoke,
  variadic,
} from './builtin.ts';
import { TEXT_METHODS } from './text-methods.ts';

const COPY = define('', (value) => (isTuple(value) ? wrongType(value, 'list') : value));

const LIST_METHODS: Builtins = {
  copy: COPY,
  count: define('value', (list, wanted) => itemsOf(list).filter((item) => equals(item, wanted)).length),
  index: define('value', (list, wanted) => {
    const index = itemsOf(list).findIndex((item) => equals(item, wanted));
    return index < 0 ? badValue(wanted) : index;
  }),
};

const DICT_METHODS: Builtins = {
  copy: COPY,
  keys: define('', (dict) => new Sequence('dict_keys', isDict(dict) ? keysOf(dict) : [])),
  values: define(
    '',
    (dict) =>
      new Sequence(
        'dict_values',
        entriesOf(dict).map(([, value]) => value),
      ),
  ),
  items: define('', (dict) => new Sequence('dict_items', entriesOf(dict).map(tuple))),
  get: define('key default?', (dict, key, otherwise = null) => {
    const value = isDict(dict) ? valueAt(dict, key) : undefined;
    return value === undefined ? otherwise : value;
  }),
};

const LOOP_METHODS: Builtins = {
  cycle: variadic((loop, { positional, named }) => {
    const value = loop instanceof Loop ? positional[loop.index % positional.length] : undefined;
    return value === undefined || named.length > 0 ? badArguments('loop.cycle', 'value, …') : value;
  }),
};

const ALL_METHODS = { ...LOOP_METHODS, ...DICT_METHODS, ...LIST_METHODS, ...TEXT_METHODS };

/** Fails for a method that no type has, which is known without running anything. */
export function checkMethodName(name: string): void {
  findBuiltin(ALL_METHODS, name, 'expression.unknownMethod');
}

export function callMethod(name: string, subject: Value, args: Arguments): Value {
  // Markup's methods escape their arguments, each in its own way.
  if (subject instanceof Markup) unsupported(`Markup.${name}()`);
  const method =
    own(methodsOf(subject), name) ?? fail('expression.noSuchMethod', { name, type: typeName(subject) });
  return invoke(name, method, subject, args);
}

function methodsOf(value: Value): Builtins {
  if (typeof value === 'string') return TEXT_METHODS;
  if (isList(value) || isTuple(value)) return LIST_METHODS;
  if (isDict(value)) return DICT_METHODS;
  return value instanceof Loop ? LOOP_METHODS : {};
}
