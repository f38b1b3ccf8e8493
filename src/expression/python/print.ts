import { shorten } from '../../text/shorten.ts';
import { joinWithin, nested } from '../budget.ts';
import { fail } from '../error.ts';
import { entriesOf } from './collections.ts';
import { asNumber, isNegative } from './numbers.ts';
import { escapeHtml, substitute } from './text.ts';
import {
  asText,
  isDict,
  isFloat,
  isList,
  isNumber,
  isText,
  isTuple,
  Markup,
  NO_ELSE,
  Sequence,
  type Value,
  wrongType,
} from './values.ts';

const SHORT_ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const NEEDS_ESCAPE = /(?! )[\\'\p{C}\p{Z}]/gu;

/** Python's `str()`. */
export function str(value: Value): string {
  if (isText(value)) return asText(value);
  return value === NO_ELSE ? '' : repr(value);
}

/** Python's `repr()`. */
export function repr(value: Value): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (isNumber(value)) return isFloat(value) ? reprFloat(asNumber(value)) : String(asNumber(value));
  if (typeof value === 'string') return quote(value);
  if (value instanceof Markup) return `Markup(${quote(value.text)})`;
  if (isList(value)) return `[${reprItems(value)}]`;
  if (isTuple(value)) return `(${reprItems(value.items)}${value.items.length === 1 ? ',' : ''})`;
  if (isDict(value)) {
    return nested(
      () => `{${joinWithin(entriesOf(value), ', ', ([key, item]) => `${repr(key)}: ${repr(item)}`)}}`,
    );
  }
  if (value instanceof Sequence && value.kind.startsWith('dict'))
    return `${value.kind}([${reprItems(value.items)}])`;
  return wrongType(value, 'str');
}

export function reprFloat(value: number): string {
  const sign = isNegative(value) ? '-' : '';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16))
    return sign + size.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return sign + (Number.isInteger(size) ? `${size}.0` : size);
}

export function escaped(value: Value): Markup {
  return value instanceof Markup ? value : new Markup(escapeHtml(str(value)));
}

/** For an argument of the right type that still can't be used. */
export function badValue(value: Value): never {
  return fail('expression.badValue', { value: shorten(repr(value), 60) });
}

function reprItems(items: readonly Value[]): string {
  return nested(() => joinWithin(items, ', ', repr));
}

function quote(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const inside = substitute(text, NEEDS_ESCAPE, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
    return SHORT_ESCAPES[character] ?? `\\${letter}${hex.padStart(width, '0')}`;
  });
  return mark + inside + mark;
}
