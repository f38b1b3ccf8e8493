import { charge } from '../budget.ts';
import { fail } from '../error.ts';
import { dictOf, entriesOf, itemsOf } from '../python/collections.ts';
import { asInt, asNumber, int } from '../python/numbers.ts';
import { type Dict, type Entry, isDict, Namespace, Sequence, type Value } from '../python/values.ts';
import { type Arguments, type Builtins, badArguments, define, variadic } from './builtin.ts';
import { isoText } from './time.ts';

/** The limit of Jinja2's own sandbox. */
const MAX_RANGE = 100_000;

/** A function's subject is the time of the scope. */
export const FUNCTIONS: Builtins = {
  now: define('', (now) => isoText(asNumber(now))),
  range: variadic((_, args) => range(args)),
  dict: variadic((_, args) => dictFrom('dict', args)),
  namespace: variadic((_, args) => new Namespace(dictFrom('namespace', args))),
};

function dictFrom(name: string, { positional: [source = [], ...extra], named }: Arguments): Dict {
  if (extra.length > 0) badArguments(name, 'pairs?, name=value');
  return dictOf([...(isDict(source) ? entriesOf(source) : itemsOf(source).map(pairOf)), ...named]);
}

export function pairOf(value: Value): Entry {
  const items = itemsOf(value);
  if (items.length !== 2) fail('expression.cannotUnpack', { expected: 2, found: items.length });
  return [items[0] ?? null, items[1] ?? null];
}

function range({ positional, named }: Arguments): Sequence {
  if (named.length > 0 || positional.length < 1 || positional.length > 3)
    badArguments('range', 'start?, stop, step?');
  const [start = 0, stop = 0, step = 1] = (positional.length === 1 ? [0, ...positional] : positional).map(
    asInt,
  );
  if (step === 0) fail('expression.zeroStep');
  const length = Math.max(Math.ceil(int(stop - start) / step), 0);
  if (length > MAX_RANGE) fail('expression.tooLarge', { limit: MAX_RANGE });
  charge(length);
  return new Sequence(
    'range',
    Array.from({ length }, (_, i) => start + i * step),
  );
}
