import { msg } from '../../text/message.ts';
import { charge, checkSize, joinWithin } from '../budget.ts';
import { calculate, joinLists, repeatList } from '../python/arithmetic.ts';
import { entriesOf, hashOf, itemsOf, lengthOf, slice, textLike } from '../python/collections.ts';
import { equals, order } from '../python/compare.ts';
import { asInt } from '../python/numbers.ts';
import { badValue, str } from '../python/print.ts';
import {
  asText,
  defined,
  generator,
  isList,
  isText,
  present,
  Sequence,
  tuple,
  Undefined,
  type Value,
  wrongType,
} from '../python/values.ts';
import { attributeReader, keyReader, type Reader } from './attributes.ts';
import { type Builtin, type Builtins, define } from './builtin.ts';

const LENGTH = define('', lengthOf);

export const LIST_FILTERS: Builtins = {
  length: LENGTH,
  count: LENGTH,
  list: define('', (items) => itemsOf(items).map(present)),
  items: define('', (dict) => generator(entriesOf(dict).map(tuple))),
  first: define('', (items) => orEmpty('first', itemAt(items, 0))),
  last: define('', (items) => {
    const last = lengthOf(items) > 0 ? itemAt(items, -1) : undefined;
    return typeof last === 'string' ? textLike(items, last) : orEmpty('last', last);
  }),
  min: extreme('min', -1),
  max: extreme('max', 1),
  reverse: define('', reverse),
  join: define('d? attribute?', (items, separator = '', attribute = null) =>
    joinWithin(itemsOf(items).map(attributeReader(attribute)), str(separator), str),
  ),
  sum: define('attribute? start?', (items, attribute = null, start = 0) =>
    sum(itemsOf(items).map(attributeReader(attribute)), start),
  ),
  sort: define(
    'reverse? case_sensitive? attribute?',
    (items, descending = false, caseSensitive = false, attribute = null) => {
      const readers = (isText(attribute) ? asText(attribute).split(',') : [attribute]).map((one) =>
        keyReader(one, caseSensitive),
      );
      return sortBy(itemsOf(items), (item) => readers.map((read) => read(item)), descending);
    },
  ),
  dictsort: define(
    'case_sensitive? by? reverse?',
    (dict, caseSensitive = false, by = 'key', descending = false) => {
      const position = by === 'key' ? 0 : by === 'value' ? 1 : badValue(by);
      return sortBy(entriesOf(dict).map(tuple), keyReader(position, caseSensitive), descending);
    },
  ),
  unique: define('case_sensitive? attribute?', (items, caseSensitive = false, attribute = null) => {
    const [keyOf, seen] = [keyReader(attribute, caseSensitive), new Set<string>()];
    return generator(itemsOf(items).filter((item) => seen.size < seen.add(hashOf(keyOf(item))).size));
  }),
  groupby: define('attribute default? case_sensitive?', groupBy),
  batch: define('linecount fill_with?', (items, size, filler = null) =>
    generator(batch(itemsOf(items), positive(size), filler)),
  ),
  slice: define('slices fill_with?', (items, count, filler = null) =>
    generator(columns(itemsOf(items), positive(count), filler)),
  ),
};

function itemAt(items: Value, position: number): Value | undefined {
  return (isList(items) ? items : itemsOf(items)).at(position);
}

function sum(items: readonly Value[], start: Value): Value {
  if (isText(start)) wrongType(start, 'int/float/list');
  // `sum(start=[])` is how Jinja2 flattens, and adding list to list would copy the total each time.
  if (isList(start) && items.every(isList)) return joinLists([start, ...items]);
  return items.reduce((total, item) => calculate('+', total, item), start);
}

function orEmpty(name: string, item: Value | undefined): Value {
  return item === undefined ? new Undefined(() => msg('expression.emptySequence', { name })) : item;
}

function positive(count: Value): number {
  return asInt(count) > 0 ? asInt(count) : badValue(count);
}

function reverse(items: Value): Value {
  if (isText(items)) return slice(items, [null, null, -1]);
  const reversed = itemsOf(items).toReversed();
  // Python can't walk a generator backwards, so Jinja2 makes a list of that one.
  return items instanceof Sequence && items.kind === 'generator' ? reversed : generator(reversed);
}

function extreme(name: string, direction: number): Builtin {
  return define('case_sensitive? attribute?', (items, caseSensitive = false, attribute = null) => {
    const keyOf = keyReader(attribute, caseSensitive);
    let best: Value | undefined;
    for (const item of itemsOf(items)) {
      if (best === undefined || order(keyOf(item), keyOf(best)) * direction > 0) best = item;
    }
    return orEmpty(name, best);
  });
}

function sortBy(items: readonly Value[], keyOf: Reader, descending: Value): Value[] {
  const direction = asInt(descending) === 0 ? 1 : -1;
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((one, other) => order(one.key, other.key) * direction)
    .map(({ item }) => item);
}

function groupBy(
  items: Value,
  attribute: Value,
  otherwise: Value = null,
  caseSensitive: Value = false,
): Value {
  const [keyOf, nameOf] = [
    keyReader(attribute, caseSensitive, otherwise),
    attributeReader(attribute, otherwise),
  ];
  const groups: { key: Value; name: Value; members: Value[] }[] = [];
  for (const item of sortBy(itemsOf(items), keyOf, false)) {
    const [key, last] = [defined(keyOf(item)), groups.at(-1)];
    if (last && equals(last.key, key)) last.members.push(item);
    else groups.push({ key, name: nameOf(item), members: [item] });
  }
  return groups.map(({ name, members }) => new Sequence('tuple', [name, members], ['grouper', 'list']));
}

function batch(items: readonly Value[], size: number, filler: Value): Value[] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => {
    charge(4);
    const row = items.slice(i * size, (i + 1) * size);
    return filler === null ? row : row.concat(repeatList([filler], size - row.length));
  });
}

function columns(items: readonly Value[], count: number, filler: Value): Value[] {
  checkSize(count);
  charge(count * 4);
  const [size, longer] = [Math.floor(items.length / count), items.length % count];
  const startOf = (column: number): number => column * size + Math.min(column, longer);
  return Array.from({ length: count }, (_, i) => {
    const column = items.slice(startOf(i), startOf(i + 1));
    return filler !== null && i >= longer ? [...column, filler] : column;
  });
}
