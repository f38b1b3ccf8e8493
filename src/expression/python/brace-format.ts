import { explainMissing, lookUp } from './lookup.ts';
import { alignText, formatFloat, formatInt, type Layout } from './number-format.ts';
import { asNumber } from './numbers.ts';
import { badFormat, namedValue } from './percent-format.ts';
import { repr, str } from './print.ts';
import { matchesOf, sliceText, substitute } from './text.ts';
import { defined, isFloat, isNumber, Undefined, type Value } from './values.ts';

const PIECES = /\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|[{}]/g;
const FIELD = /^\{(\w*)((?:\.\w+|\[[^\]{}]+\])*)(?:!([sr]))?(?::(.*))?\}$/s;
const SPEC = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([bdeEfFgGosxX%])?$/su;

/** Python's `template.format(…)`. */
export function formatBraces(template: string, positional: readonly Value[], named: Value): string {
  let automatic = 0;
  let isNumbered = false;
  const argument = (name: string): Value => {
    if (/^\d*\D/.test(name)) return namedValue(named, name);
    isNumbered ||= name !== '';
    const value = positional[name === '' ? automatic++ : Number(name)];
    return value === undefined || (isNumbered && automatic > 0) ? badFormat(template) : value;
  };
  const fill = (text: string): string =>
    substitute(text, PIECES, (piece) => {
      if (piece === '{{' || piece === '}}') return piece.charAt(0);
      const [, name = '', path = '', conversion, spec = ''] = FIELD.exec(piece) ?? badFormat(piece);
      if (path && !name) badFormat(piece);
      const value = follow(argument(name), path);
      const converted = conversion ? (conversion === 'r' ? repr : str)(value) : value;
      return formatValue(converted, fill(spec)) ?? badFormat(piece);
    });
  return fill(template);
}

function follow(start: Value, path: string): Value {
  return matchesOf(path, /\.(\w+)|\[(\d+)\]|\[([^\]]+)\]/g).reduce((owner: Value, [, name, index, text]) => {
    const key = name ?? text ?? Number(index);
    const value = lookUp(owner, key);
    return value === undefined ? defined(new Undefined(() => explainMissing([key], owner))) : value;
  }, start);
}

function formatValue(value: Value, spec: string): string | undefined {
  if (spec === '') return str(value);
  const match = SPEC.exec(spec);
  if (!match) return undefined;
  const [, fill, align, sign, alternate, zero, width, grouping = '', precision, type = ''] = match;
  const layout: Layout = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (typeof value === 'string' ? '<' : zero ? '=' : '>'),
    plus: sign === '-' ? '' : (sign ?? ''),
    alternate: Boolean(alternate),
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
  if (typeof value === 'string') {
    const fits = !sign && !alternate && !grouping && align !== '=' && 's'.includes(type);
    return fits ? alignText(sliceText(value, 0, layout.precision), layout) : undefined;
  }
  return isNumber(value) ? formatNumber(value, layout) : undefined;
}

function formatNumber(value: Value, layout: Layout): string | undefined {
  const { type, precision, grouping } = layout;
  if (/[eEfFgG%]/.test(type) || (type === '' && isFloat(value))) return formatFloat(asNumber(value), layout);
  const fits =
    !isFloat(value) && type !== 's' && precision === undefined && (grouping !== ',' || 'd'.includes(type));
  return fits ? formatInt(asNumber(value), layout) : undefined;
}
