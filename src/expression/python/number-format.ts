import { isNegative, scaled } from './numbers.ts';
import { reprFloat } from './print.ts';
import { pad, repeat } from './text.ts';

/** What `%` and `str.format` have in common. */
export interface Layout {
  fill: string;
  align: string;
  /** What stands before a number that isn't negative. */
  plus: string;
  alternate: boolean;
  width: number;
  /** The sign between groups of digits. */
  grouping: string;
  precision: number | undefined;
  type: string;
}

const RADIXES: Record<string, number> = { b: 2, o: 8, x: 16, X: 16 };

export function alignText(text: string, { width, fill, align }: Layout): string {
  return pad(text, width, fill, (gap) => (align === '<' ? 0 : align === '^' ? Math.floor(gap / 2) : gap));
}

export function formatInt(value: number, layout: Layout): string {
  const { type, alternate, precision = 0 } = layout;
  const radix = RADIXES[type] ?? 10;
  const digits = Math.abs(value).toString(radix);
  const prefix = (value < 0 ? '-' : layout.plus) + (alternate && radix !== 10 ? `0${type}` : '');
  const whole = repeat('0', precision - digits.length) + (type === 'X' ? digits.toUpperCase() : digits);
  return assemble(prefix, whole, '', radix === 10 ? 3 : 4, layout);
}

export function formatFloat(value: number, layout: Layout): string {
  const text = floatDigits(Math.abs(value), layout);
  const [whole = ''] = /^\d+/.exec(text) ?? [];
  const rest = text.slice(whole.length);
  const point = layout.alternate && !rest.startsWith('.') ? '.' : '';
  const tail = point + (/[EG]/.test(layout.type) ? rest.toUpperCase() : rest);
  return assemble(isNegative(value) ? '-' : layout.plus, whole, tail, 3, layout);
}

function assemble(prefix: string, whole: string, tail: string, groupSize: number, layout: Layout): string {
  const room = layout.width - prefix.length - tail.length;
  // Zeros that fill the width are grouped like any other digits.
  const groupsZeros = layout.grouping && layout.align === '=' && layout.fill === '0';
  const zeros = groupsZeros ? room - Math.floor((room - 1) / (groupSize + 1)) - whole.length : 0;
  const digits = group(repeat('0', zeros) + whole, groupSize, layout.grouping);
  if (layout.align !== '=') return alignText(prefix + digits + tail, layout);
  return prefix + alignText(digits + tail, { ...layout, width: layout.width - prefix.length });
}

function group(digits: string, size: number, separator: string): string {
  if (!separator) return digits;
  const first = digits.length % size || size;
  return (
    digits.slice(0, first) + digits.slice(first).replace(new RegExp(`.{${size}}`, 'g'), `${separator}$&`)
  );
}

function floatDigits(size: number, { type, precision, alternate }: Layout): string {
  if (type === '' && precision === undefined) return reprFloat(size);
  const places = precision ?? 6;
  if (type === '%') return `${fixed(size * 100, places)}%`;
  if (/[fF]/.test(type)) return fixed(size, places);
  if (/[eE]/.test(type)) return scientific(size, places);
  const significant = Math.max(places, 1);
  const inPowers = scientific(size, significant - 1);
  const exponent = Number(inPowers.split('e')[1]);
  const isPlain = exponent >= -4 && exponent < (type === '' ? significant - 1 : significant);
  const text = isPlain ? fixed(size, significant - 1 - exponent) : inPowers;
  const short = alternate ? text : text.replace(/(?:\.0*|(\.\d*[1-9])0*)(?=e|$)/, '$1');
  return type === '' && /^\d+$/.test(short) ? `${short}.0` : short;
}

function fixed(size: number, places: number): string {
  const digits = String(scaled(size, places)).padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function scientific(size: number, places: number): string {
  let exponent = Number(size.toExponential(100).split('e')[1]);
  if (String(scaled(size, places - exponent)).length > places + 1) exponent++;
  const digits = String(scaled(size, places - exponent)).padStart(places + 1, '0');
  const power = (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(2, '0');
  return `${digits.slice(0, 1)}${places ? '.' : ''}${digits.slice(1)}e${power}`;
}
