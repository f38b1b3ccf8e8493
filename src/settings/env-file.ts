import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { type Message, msg } from '../text/message.ts';
import { SETTING_NAMES } from './schema.ts';

/** The name that a line begins with, in the way of any shell, and what follows it. */
const NAMED = /^\s*(?:export\s+|set\s+|\$env:)?([\w.-]+)(.*)/i;
/** A value without quotes, in which a `#` has no space before it. */
const CUT_BY_HASH = /^\s*[=:](?!\s*["'`])[^#]*(?<!\s)#/;

/**
 * Adds what `.env` sets to `process.env`, where the AWS SDK looks too. The real environment wins.
 * Gives the reason if a setting may have been lost on the way.
 */
export function loadEnvFile(folder: string): Message | undefined {
  const path = join(folder, '.env');
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    return whyUnread(path, error as NodeJS.ErrnoException);
  }
  const values = parse(text);
  const unset = SETTING_NAMES.filter((name) => process.env[name] === undefined);
  for (const [name, value] of Object.entries(values)) if (value) process.env[name] ??= value;
  return firstLoss(path, text, values, unset);
}

function whyUnread(path: string, { code = '', syscall }: NodeJS.ErrnoException): Message | undefined {
  // A folder of that name is usually a Python virtual environment.
  if (code === 'ENOENT' || code === 'EISDIR') return undefined;
  return syscall ? msg('settings.unreadable', { path, code }) : msg('settings.notUtf8', { path });
}

/** dotenv passes over what it can't read. Lines that are for other programs, or are overruled, lose nothing. */
function firstLoss(
  path: string,
  text: string,
  values: Record<string, string>,
  wanted: readonly string[],
): Message | undefined {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, written = '', rest = ''] = NAMED.exec(line.normalize('NFKC')) ?? [];
    // A `host` or a `port` in lower case may well be another program's.
    const name = written.includes('_') ? written.toUpperCase() : written;
    // To Docker, a name alone means "as the environment has it".
    if (!wanted.includes(name) || !rest.trim()) continue;
    const place = { path, line: index + 1, name };
    if (!Object.hasOwn(values, name)) return msg('settings.lineNotRead', place);
    if (CUT_BY_HASH.test(rest)) return msg('settings.cutByHash', place);
  }
  return undefined;
}
