import { fail, unsupported } from '../error.ts';
import { calculate, changeNumber } from '../python/arithmetic.ts';
import { isTrue } from '../python/collections.ts';
import { asInt, asNumber, float, int, round } from '../python/numbers.ts';
import { formatPercent } from '../python/percent-format.ts';
import { badValue } from '../python/print.ts';
import { strip, substitute } from '../python/text.ts';
import { asText, defined, isNumber, isText, tuple, type Value } from '../python/values.ts';
import { type Builtins, define } from './builtin.ts';

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/;
const PREFIXES: Record<string, number> = { '0b': 2, '0o': 8, '0x': 16 };

export const NUMBER_FILTERS: Builtins = {
  abs: define('', (value) => changeNumber(value, Math.abs)),
  float: define('default?', (value, otherwise = float(0)) => {
    const number = readFloat(value);
    return number === undefined ? otherwise : float(number);
  }),
  int: define('default? base?', (value, otherwise = 0, base = 10) => {
    const number = (isText(value) ? readInt(numeral(value), asInt(base)) : undefined) ?? readFloat(value);
    return number === undefined || Number.isNaN(number) ? otherwise : int(Math.trunc(number));
  }),
  round: define('precision? method?', (value, precision = 0, method = 'common') => {
    if (method === 'common') return changeNumber(value, (number) => round(number, asInt(precision)));
    if (method !== 'ceil' && method !== 'floor') badValue(method);
    const scale = calculate('**', 10, asInt(precision));
    return calculate('/', int(Math[method](asNumber(calculate('*', value, scale)))), scale);
  }),
  filesizeformat: define('binary?', (value, binary = false) =>
    fileSize(readFloat(value) ?? badValue(value), isTrue(binary)),
  ),
};

/** A number's text with ASCII digits, since Python reads those of any script. */
function numeral(value: Value): string {
  return substitute(strip(asText(value), null).toLowerCase(), /(?![0-9])\p{Nd}/gu, (digit) => {
    const plain = digit.normalize('NFKC');
    return /\d/.test(plain) ? plain : unsupported(digit);
  });
}

function readFloat(value: Value): number | undefined {
  if (isNumber(value)) return asNumber(value);
  if (!isText(defined(value))) return undefined;
  const text = substitute(numeral(value), /(?<=\d)_(?=\d)/g, () => '');
  if (/^[+-]?nan$/.test(text)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/.test(text)) fail('expression.inexactNumber');
  return DECIMAL.test(text) ? Number(text) : undefined;
}

function readInt(text: string, base: number): number | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  const prefixed = PREFIXES[/^0[box]/.exec(unsigned)?.[0] ?? ''];
  const radix = base === 0 ? (prefixed ?? 10) : base;
  const digits = prefixed === radix ? unsigned.replace(/^.._?/, '') : unsigned;
  const alphabet = '0123456789abcdefghijklmnopqrstuvwxyz'.slice(0, radix);
  if (radix < 2 || radix > 36 || new RegExp(`^$|^_|__|_$|[^_${alphabet}]`).test(digits)) return undefined;
  return Number.parseInt(digits.replaceAll('_', ''), radix) * (text.startsWith('-') ? -1 : 1);
}

function fileSize(bytes: number, binary: boolean): string {
  const base = binary ? 1024 : 1000;
  if (bytes === 1) return '1 Byte';
  if (bytes < base) return `${int(Math.trunc(bytes))} Bytes`;
  const units = binary
    ? [...'KMGTPEZY'].map((letter) => `${letter}iB`)
    : [...'kMGTPEZY'].map((letter) => `${letter}B`);
  const limitOf = (index: number): number => Number(BigInt(base) ** BigInt(index + 2));
  const index = units.findIndex((_, i) => bytes < limitOf(i) || i === units.length - 1);
  return formatPercent(`%.1f ${units[index]}`, tuple([float((base * bytes) / limitOf(index))]));
}
