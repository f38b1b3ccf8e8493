import { Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';

/** Joiners are not among them, as emoji and some scripts need those. */
const INVISIBLE = /[\u00AD\u200B\u200E\u200F\u202A-\u202E\u2060\u2066-\u2069\uFEFF]/g;
const NON_BREAKING = /[\u00A0\u2007\u202F]/g;

/** Takes out what a keyboard or a chat client put in, and the person never saw. */
export function asTyped(text: string): string {
  return text.replace(INVISIBLE, '').replace(NON_BREAKING, ' ').replaceAll('\r\n', '\n').trim();
}

/** A word or a name in the one form in which it is compared. Never for values or comments. */
export function folded(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/(?<=.)[.,:!?。、]{1,3}$/, '');
}

/** The first word as it was typed, and what follows it. */
export function splitWord(text: string): [word: string, rest: string] {
  const end = text.search(/\s/);
  return end < 0 ? [text, ''] : [text.slice(0, end), text.slice(end).trimStart()];
}

/** Short enough to be quoted back. */
export function echo(typed: string): string {
  return shorten(typed, 80);
}

export function mistake(reason: Message): Refusal {
  return new Refusal('invalid', reason);
}

export function strayWord(word: string): Refusal {
  const isLive = folded(word) === 'live';
  return mistake(isLive ? msg('chat.liveNeedsDashes') : msg('chat.strayWord', { word: echo(word) }));
}
