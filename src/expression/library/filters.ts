import { isTrue, itemsOf } from '../python/collections.ts';
import { asText, generator, Sequence, Undefined, type Value } from '../python/values.ts';
import { attributeReader } from './attributes.ts';
import {
  type Arguments,
  type Builtin,
  type Builtins,
  badArguments,
  define,
  findBuiltin,
  invoke,
  takingUndefined,
  variadic,
} from './builtin.ts';
import { ENCODING_FILTERS } from './encoding-filters.ts';
import { LIST_FILTERS } from './list-filters.ts';
import { NUMBER_FILTERS } from './number-filters.ts';
import { TESTS } from './tests.ts';
import { TEXT_FILTERS } from './text-filters.ts';
import { shift } from './time.ts';

const DEFAULT = takingUndefined(
  define('default_value? boolean?', (value, otherwise = '', whenFalse = false) =>
    value instanceof Undefined || (isTrue(whenFalse) && !isTrue(value)) ? otherwise : value,
  ),
);

const MAP_ATTRIBUTE = define('attribute default?', (items, attribute, otherwise = null) =>
  generator(itemsOrNone(items).map(attributeReader(attribute, otherwise))),
);

export const FILTERS: Builtins = {
  ...TEXT_FILTERS,
  ...NUMBER_FILTERS,
  ...LIST_FILTERS,
  ...ENCODING_FILTERS,
  default: DEFAULT,
  d: DEFAULT,
  shift: define('duration', shift),
  map: variadic(map),
  select: selecting(true),
  reject: selecting(false),
  selectattr: selectingByAttribute('selectattr', true),
  rejectattr: selectingByAttribute('rejectattr', false),
};

function map(items: Value, args: Arguments): Value {
  const [name, ...positional] = args.positional;
  if (name === undefined) return invoke('map', MAP_ATTRIBUTE, items, args);
  const filter = findBuiltin(FILTERS, asText(name), 'expression.unknownFilter');
  return generator(
    itemsOrNone(items).map((item) => invoke(asText(name), filter, item, { ...args, positional })),
  );
}

function selecting(wanted: boolean): Builtin {
  return variadic((items, args) => {
    const passes = testOf(args);
    return generator(itemsOrNone(items).filter((item) => passes(item) === wanted));
  });
}

function selectingByAttribute(name: string, wanted: boolean): Builtin {
  return variadic((items, { positional: [attribute, ...positional], named }) => {
    if (attribute === undefined) badArguments(name, 'attribute, test?, …');
    const [read, passes] = [attributeReader(attribute), testOf({ positional, named })];
    return generator(itemsOrNone(items).filter((item) => passes(read(item)) === wanted));
  });
}

function testOf({ positional: [name, ...positional], named }: Arguments): (item: Value) => boolean {
  if (name === undefined) return isTrue;
  const test = findBuiltin(TESTS, asText(name), 'expression.unknownTest');
  return (item) => isTrue(invoke(asText(name), test, item, { positional, named }));
}

/** These filters take anything false, such as `None`, for an empty list. */
function itemsOrNone(value: Value): readonly Value[] {
  return value instanceof Sequence || isTrue(value) ? itemsOf(value) : [];
}
