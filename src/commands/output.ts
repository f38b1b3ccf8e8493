import { stripVTControlCharacters } from 'node:util';
import type { Message } from '../text/message.ts';
import { type Locale, localeOf, translate } from '../text/translate.ts';

export interface OutputOptions {
  json?: boolean;
}

/** All that a terminal would obey rather than show, but for tabs and line feeds. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/** It reads the language by itself, as it must be able to say that the settings are bad. */
export function locale(): Locale {
  return localeOf(process.env.RUNBOOK_LOCALE?.trim()) ?? 'en';
}

export function say(message: Message): string {
  return translate(message, locale());
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printAside(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** JSON leaves some controls as they are; escaped, they reach a program unchanged and a terminal harmless. */
export function printJson(value: unknown): void {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value, null, 2).replace(CONTROLS, escaped));
}

/** With `--json`, stdout holds the result alone, and what is meant for people goes to stderr. */
export function narrator({ json }: OutputOptions): (text: string) => void {
  return json ? printAside : print;
}

function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n/g, '\n').replace(CONTROLS, '\uFFFD');
}
