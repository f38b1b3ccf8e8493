import { shorten } from '../../text/shorten.ts';
import { fail, unsupported } from '../error.ts';
import { valueAt } from './collections.ts';
import { explainMissing } from './lookup.ts';
import { alignText, formatFloat, formatInt, type Layout } from './number-format.ts';
import { asInt, asNumber, int } from './numbers.ts';
import { badValue, repr, str } from './print.ts';
import { codePoints, sliceText, substitute } from './text.ts';
import { defined, isDict, isList, isTuple, Markup, Undefined, type Value, wrongType } from './values.ts';

const FIELD = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/s;
const FIELDS = new RegExp(FIELD, 'gs');

/** Python's `template % values`. */
export function formatPercent(template: string | Markup, values: Value): string {
  if (template instanceof Markup) unsupported('Markup % …');
  const queue = isTuple(values) ? values.items : [values];
  let used = 0;
  const next = (): Value => (used < queue.length ? (queue[used++] ?? null) : badFormat(template));
  const text = substitute(template, FIELDS, (field) => {
    if (field === '%%') return '%';
    const [, key, flags = '', width, precision, type = ''] = FIELD.exec(field) ?? [];
    if (key !== undefined) used = queue.length;
    const size = width === '*' ? asInt(next()) : Number(width);
    const isLeft = flags.includes('-') || size < 0;
    const isZeroFilled = flags.includes('0') && !isLeft && !'src'.includes(type);
    const layout: Layout = {
      fill: isZeroFilled ? '0' : ' ',
      align: isLeft ? '<' : isZeroFilled ? '=' : '>',
      plus: ['+', ' '].find((sign) => flags.includes(sign)) ?? '',
      alternate: flags.includes('#'),
      width: Math.abs(size),
      grouping: '',
      precision:
        precision === undefined
          ? undefined
          : Math.max(precision === '*' ? asInt(next()) : Number(precision), 0),
      type,
    };
    return formatField(key === undefined ? next() : namedValue(values, key), layout) ?? badFormat(field);
  });
  // Python lets anything that can be subscripted go unused.
  return used === queue.length || isDict(values) || isList(values) ? text : badFormat(template);
}

export function badFormat(format: string): never {
  return fail('expression.badFormat', { format: shorten(format, 60) });
}

export function namedValue(values: Value, key: string): Value {
  const value = isDict(values) ? valueAt(values, key) : wrongType(values, 'dict');
  return value === undefined ? defined(new Undefined(() => explainMissing([key], values))) : value;
}

function characterOf(value: Value): string {
  if (typeof value === 'string') return codePoints(value).length === 1 ? value : badValue(value);
  const code = asInt(value);
  return code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : badValue(value);
}

function formatField(value: Value, layout: Layout): string | undefined {
  const { type, precision } = layout;
  if (/[sr]/.test(type))
    return alignText(sliceText(type === 's' ? str(value) : repr(value), 0, precision), layout);
  if (/[diu]/.test(type)) return formatInt(int(Math.trunc(asNumber(value))), layout);
  if (/[oxX]/.test(type)) return formatInt(asInt(value), layout);
  if (/[eEfFgG]/.test(type)) return formatFloat(asNumber(value), layout);
  return type === 'c' ? alignText(characterOf(value), layout) : undefined;
}
