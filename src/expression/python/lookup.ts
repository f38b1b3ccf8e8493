import { own } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { shorten } from '../../text/shorten.ts';
import { entriesOf, indexable, textLike, valueAt } from './collections.ts';
import { asInt } from './numbers.ts';
import { repr } from './print.ts';
import {
  asText,
  defined,
  isDict,
  isFloat,
  isNumber,
  isText,
  Loop,
  Namespace,
  Sequence,
  type Value,
} from './values.ts';

const MAX_NAME_LENGTH = 100;

const LOOP_FIELDS: Record<string, (loop: Loop) => Value | undefined> = {
  index: ({ index }) => index + 1,
  index0: ({ index }) => index,
  revindex: ({ index, items }) => items.length - index,
  revindex0: ({ index, items }) => items.length - index - 1,
  first: ({ index }) => index === 0,
  last: ({ index, items }) => index === items.length - 1,
  length: ({ items }) => items.length,
  previtem: ({ index, items }) => items[index - 1],
  nextitem: ({ index, items }) => items[index + 1],
  depth: () => 1,
  depth0: () => 0,
};

/** `owner.key` and `owner[key]`. This is the only way into a value, and it reaches nothing but data. */
export function lookUp(owner: Value, key: Value): Value | undefined {
  if (isDict(owner)) return valueAt(owner, key);
  if (owner instanceof Namespace) return valueAt(owner.attributes, key);
  defined(owner);
  if (isText(key)) {
    if (owner instanceof Loop) return own(LOOP_FIELDS, asText(key))?.(owner);
    return owner instanceof Sequence ? owner.items[owner.fields.indexOf(asText(key))] : undefined;
  }
  if (!isNumber(defined(key)) || isFloat(key)) return undefined;
  const item = indexable(owner)?.at(asInt(key));
  return typeof item === 'string' ? textLike(owner, item) : item;
}

/** `['steps', 'check-db', 'rows', 0]` reads `steps['check-db'].rows[0]`. */
export function describePath(path: readonly Value[]): string {
  const parts = path.map((key, i) => {
    const isName = typeof key === 'string' && /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(key);
    return isName
      ? `${i ? '.' : ''}${shorten(key, MAX_NAME_LENGTH)}`
      : `[${shorten(repr(key), MAX_NAME_LENGTH)}]`;
  });
  return parts.join('');
}

/** Says that the end of a path is not in its owner, and offers the nearest key that is. */
export function explainMissing(path: readonly Value[], owner: Value): Message {
  const problem = msg('expression.undefinedName', { name: describePath(path) });
  const key = path.at(-1);
  if (typeof key !== 'string' || key.length > MAX_NAME_LENGTH || !isDict(owner)) return problem;
  return withSuggestion(
    problem,
    key,
    entriesOf(owner).flatMap(([name]) => (typeof name === 'string' ? name : [])),
  );
}
