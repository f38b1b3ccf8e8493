import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { SETTING_NAMES } from './schema.ts';

/** The name that a line begins with, in the way of any shell, and what follows it. */
const NAMED = /^\s*(?:export\s+|set\s+|\$env:)?(\w+)(.*)/i;
/** A value without quotes, in which a `#` has no space before it. */
const CUT_BY_HASH = /^\s*[=:](?!\s*["'`])[^#]*(?<!\s)#/;

/** Adds what `.env` sets to `process.env`, where the AWS SDK looks too. The real environment wins. */
export function loadEnvFile(folder: string): void {
  const path = join(folder, '.env');
  const text = readIfThere(path);
  const values = parse(text);
  for (const [name, value] of Object.entries(values)) if (value) process.env[name] ??= value;
  // Only now, so that a refusal is in the language that the file asks for.
  refuseWhatWasLost(path, text, values);
}

function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    // A folder of that name is usually a Python virtual environment.
    if (code === 'ENOENT' || code === 'EISDIR') return '';
    throw new Refusal('invalid', msg('settings.unreadable', { path, code }));
  }
}

/** dotenv passes over what it can't read. Lines for other programs are not ours to judge. */
function refuseWhatWasLost(path: string, text: string, values: Record<string, string>): void {
  if (text.includes('\0')) throw new Refusal('invalid', msg('settings.notUtf8', { path }));
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, written = '', rest = ''] = NAMED.exec(line.normalize('NFKC')) ?? [];
    // A `host` or a `port` in lower case may well be another program's.
    const name = written.includes('_') ? written.toUpperCase() : written;
    if (!SETTING_NAMES.includes(name)) continue;
    const place = { path, line: index + 1, name };
    if (!Object.hasOwn(values, name)) throw new Refusal('invalid', msg('settings.lineNotRead', place));
    if (values[name]?.includes('\uFFFD')) throw new Refusal('invalid', msg('settings.notUtf8', { path }));
    if (CUT_BY_HASH.test(rest)) throw new Refusal('invalid', msg('settings.cutByHash', place));
  }
}
