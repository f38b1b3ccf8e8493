import { type Message, type MessageKey, msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import { joined, quoted } from './listed.ts';
import { charactersOf } from './size.ts';

const KINDS: Readonly<Record<string, MessageKey>> = {
  string: 'definition.kindText',
  number: 'definition.kindNumber',
  int: 'definition.kindWholeNumber',
  boolean: 'definition.kindBoolean',
  array: 'definition.kindList',
  tuple: 'definition.kindList',
  object: 'definition.kindMap',
  record: 'definition.kindMap',
  null: 'definition.kindNothing',
  undefined: 'definition.kindNothing',
};

/** `expected` holds zod's names for types. */
export function wrongType(expected: readonly string[], value: unknown): Message {
  const kinds = [...new Set(expected.map((type) => KINDS[type] ?? 'definition.kindText'))];
  return msg('definition.wrongType', {
    expected: kinds
      .map((key) => msg(key))
      .reduce((first, second) => msg('definition.either', { first, second })),
    found: found(value),
  });
}

export function notOneOf(value: unknown, allowed: readonly unknown[]): Message {
  const written = quoted(value);
  const problem = msg('definition.notOneOf', { written, allowed: joined(allowed) });
  return withSuggestion(problem, written, allowed.map(String));
}

/** What a minimum or maximum measures: a number's value, a text's characters or a list's items. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return charactersOf(value);
  return Array.isArray(value) ? value.length : Number(value);
}

export function tooBig(value: unknown, limit: number): Message {
  const params = { size: sizeOf(value), limit };
  if (typeof value === 'string') return msg('definition.textTooLong', params);
  return msg(Array.isArray(value) ? 'definition.listTooLong' : 'definition.numberTooBig', params);
}

export function tooSmall(value: unknown, limit: number): Message {
  const params = { size: sizeOf(value), limit };
  if (typeof value === 'number') return msg('definition.numberTooSmall', params);
  if (limit === 1) return msg('definition.empty');
  return msg(Array.isArray(value) ? 'definition.listTooShort' : 'definition.textTooShort', params);
}

function found(value: unknown): Message | string {
  if (typeof value === 'string') return msg('definition.foundText', { text: quoted(value) });
  if (value === null || value === undefined) return msg('definition.kindNothing');
  if (typeof value !== 'object') return String(value);
  return msg(Array.isArray(value) ? 'definition.kindList' : 'definition.kindMap');
}
