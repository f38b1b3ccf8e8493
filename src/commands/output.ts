import type { Message } from '../text/message.ts';
import { localeOf, translate } from '../text/translate.ts';

/** It reads the language by itself, as it must be able to say that the settings are bad. */
export function say(message: Message): string {
  return translate(message, localeOf(process.env.RUNBOOK_LOCALE) ?? 'en');
}

export function print(line: string): void {
  process.stdout.write(`${line}\n`);
}
