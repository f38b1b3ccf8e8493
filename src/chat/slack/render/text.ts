import type { PlainTextElement } from '@slack/types';
import { shorten } from '../../../text/shorten.ts';

/** Disarms `<!channel>`, `<@U…>` and disguised links. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Escaped, never empty, and within `limit` as Slack counts: after escaping. */
export function escapeWithin(text: string, limit: number): string {
  return shorten(escapeText(text.trim() ? text : '–'), limit).replace(/&[a-z]*…$/, '…');
}

export function plain(text: string, limit: number): PlainTextElement {
  return { type: 'plain_text', text: escapeWithin(text, limit), emoji: false };
}
