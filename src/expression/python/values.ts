import type { JsonObject } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { ExpressionError, fail } from '../error.ts';

/** JSON as it is, so that the scope is never copied, and Python's types where JSON has none. */
export type Value =
  | null
  | boolean
  | number
  | string
  | readonly Value[]
  | JsonObject
  | WholeFloat
  | Markup
  | Sequence
  | Dict
  | Loop
  | Namespace
  | Undefined;

/** `2.0`. A bare number is an int when it is whole, and a float when it is not. */
export class WholeFloat {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

/** A text that `safe`, `escape` or `tojson` made, and that is not escaped again. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type SequenceKind = 'tuple' | 'range' | 'generator' | 'dict_keys' | 'dict_values' | 'dict_items';

/** Any run of values that Python doesn't call a list. */
export class Sequence {
  readonly kind: SequenceKind;
  readonly items: readonly Value[];
  /** The names of a named tuple's items. */
  readonly fields: readonly string[];
  /** A generator can be read only once. */
  spent = false;

  constructor(kind: SequenceKind, items: readonly Value[], fields: readonly string[] = []) {
    this.kind = kind;
    this.items = items;
    this.fields = fields;
  }
}

export type Entry = readonly [Value, Value];

/** A dict that an expression built. Unlike an object, it keeps any kind of key, in the order given. */
export class Dict {
  readonly byHash = new Map<string, Entry>();
}

/** The `loop` of a `for`. */
export class Loop {
  readonly items: readonly Value[];
  readonly index: number;

  constructor(items: readonly Value[], index: number) {
    this.items = items;
    this.index = index;
  }
}

/** What `namespace()` makes: the one value that can change, so that a loop can leave something behind. */
export class Namespace {
  readonly attributes: Dict;

  constructor(attributes: Dict) {
    this.attributes = attributes;
  }
}

/** What a missing name gives. Only `default` and the tests for it take one; any other use fails. */
export class Undefined {
  readonly explain: () => Message;
  readonly path: readonly string[] | undefined;

  constructor(explain: () => Message, path?: readonly string[]) {
    this.explain = explain;
    this.path = path;
  }
}

/** What `a if b` gives when `b` is false. It alone among undefined values is false and prints as nothing. */
export const NO_ELSE = new Undefined(() => msg('expression.noElse'));

export function defined(value: Value): Value {
  if (value instanceof Undefined) throw new ExpressionError(value.explain(), value.path);
  return value;
}

/** Fails for a missing name, which could otherwise hide inside a list or go unread. */
export function present(value: Value): Value {
  return value === NO_ELSE ? value : defined(value);
}

export function tuple(items: readonly Value[]): Sequence {
  return new Sequence('tuple', items);
}

export function generator(items: readonly Value[]): Sequence {
  return new Sequence('generator', items);
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isTuple(value: Value): value is Sequence & { kind: 'tuple' } {
  return value instanceof Sequence && value.kind === 'tuple';
}

export function isText(value: Value): value is string | Markup {
  return typeof value === 'string' || value instanceof Markup;
}

export function isNumber(value: Value): value is number | boolean | WholeFloat {
  return typeof value === 'number' || typeof value === 'boolean' || value instanceof WholeFloat;
}

export function isFloat(value: Value): boolean {
  return value instanceof WholeFloat || (typeof value === 'number' && !Number.isInteger(value));
}

export function isDict(value: Value): value is JsonObject | Dict {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || value instanceof Dict;
}

export function typeName(value: Value): string {
  if (defined(value) === null) return 'None';
  if (typeof value === 'boolean') return 'bool';
  if (isNumber(value)) return isFloat(value) ? 'float' : 'int';
  if (isText(value)) return 'str';
  if (value instanceof Sequence) return value.kind;
  if (value instanceof Loop) return 'loop';
  if (value instanceof Namespace) return 'namespace';
  return isList(value) ? 'list' : 'dict';
}

export function wrongType(value: Value, expected: string): never {
  const found = typeName(value);
  if (value instanceof Sequence && value.kind !== 'tuple') fail('expression.needsList', { found });
  return fail('expression.wrongType', { expected, found });
}

export function asText(value: Value): string {
  if (typeof value === 'string') return value;
  return value instanceof Markup ? value.text : wrongType(value, 'str');
}
