import { own } from '../../core/json.ts';
import { fail, unsupported } from '../error.ts';
import { float, int } from '../python/numbers.ts';
import type { Value } from '../python/values.ts';

export const CONSTANTS: Readonly<Record<string, Value>> = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
};

const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs;
const ESCAPED = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

export function readString(quoted: string): string {
  return quoted.slice(1, -1).replace(ESCAPE, (written) => {
    const kind = written.charAt(1);
    if (/[0-7]/.test(kind)) return String.fromCodePoint(Number.parseInt(written.slice(1), 8));
    // Python keeps the two halves of a surrogate pair apart, and JavaScript joins them.
    if (/^\\(u|U0000)[dD][^0-7]/.test(written)) unsupported(written);
    if (written.length > 2) return String.fromCodePoint(Number.parseInt(written.slice(2), 16));
    if ('xuU'.includes(kind)) fail('expression.badEscape', { written });
    if (kind === 'N' || kind > '\x7f') unsupported(written);
    return own(ESCAPED, kind) ?? written;
  });
}

export function readNumber(type: string, written: string): Value {
  const value = Number(written.replaceAll('_', ''));
  return type === 'int' ? int(value) : float(value);
}
