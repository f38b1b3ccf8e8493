import type { ContextBlock, RichTextBlock, RichTextElement } from '@slack/types';
import { shorten } from '../../../text/shorten.ts';
import { type Span, spanText } from '../../../views/card.ts';
import { escapeText, plain } from './text.ts';

export interface Member {
  id: string;
  name?: string;
}

/** By e-mail address, as the card spells it. */
export type Members = ReadonlyMap<string, Member>;

const TIME_FORMAT = '{date_short_pretty} {time}';
const CONTEXT_LIMIT = 3000;
/** About what a link, mention or time adds to a message's size. */
const ELEMENT_WEIGHT = 100;
/** What mrkdwn would read as formatting or an emoji. It has no escape for these. */
const MARKUP = /[*_~`]|:[\w+-]+:|^>/m;

/** Rich text is the one kind of Slack text in which nothing is ever parsed. */
export function inline(spans: Span[], members: Members): RichTextElement[] {
  return joinTexts(spans.map((span) => element(span, members)));
}

function element(span: Span, members: Members): RichTextElement {
  if (typeof span === 'string') return { type: 'text', text: span };
  if ('style' in span) return { type: 'text', text: span.text, style: { [span.style]: true } };
  if ('url' in span) return { type: 'link', url: span.url, text: span.text || span.url };
  if ('time' in span) {
    const fallback = spanText(span);
    return { type: 'date', timestamp: Math.floor(span.time / 1000), format: TIME_FORMAT, fallback };
  }
  const member = members.get(span.person);
  // Slack has no silent mention, so someone who is not to be notified is named in text.
  if (member && span.ping) return { type: 'user', user_id: member.id };
  return { type: 'text', text: member?.name || span.person };
}

function joinTexts(elements: RichTextElement[]): RichTextElement[] {
  const joined: RichTextElement[] = [];
  for (const next of elements) {
    const last = joined.at(-1);
    if (next.type === 'text' && !next.text) continue;
    if (next.type === 'text' && last?.type === 'text' && !next.style && !last.style) last.text += next.text;
    else joined.push({ ...next });
  }
  return joined;
}

/** Without bold and code, and cut to about `room` characters. */
export function condense(elements: RichTextElement[], room: number): RichTextElement[] {
  const kept: RichTextElement[] = [];
  let left = room;
  for (const next of joinTexts(elements.map((each) => ({ ...each, style: undefined })))) {
    if (left <= 0) return [...kept, { type: 'text', text: '…' }];
    kept.push(next.type === 'text' ? { type: 'text', text: shorten(next.text, left) } : next);
    if (next.type === 'text' && next.text.length > left) break;
    left -= next.type === 'text' ? next.text.length : ELEMENT_WEIGHT;
  }
  return kept;
}

export function paragraph(elements: RichTextElement[]): RichTextBlock {
  return { type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] };
}

/** Small grey text takes no rich text, so it is used only where the words stay literal in it. */
export function footnote(elements: RichTextElement[]): ContextBlock | RichTextBlock {
  const words = elements.map((each) => ('text' in each ? each.text : ' ')).join('');
  const text = elements.map(mrkdwn).join('');
  if (text.length > CONTEXT_LIMIT) return paragraph(elements);
  if (elements.every((each) => each.type === 'text')) {
    return { type: 'context', elements: [plain(words, CONTEXT_LIMIT)] };
  }
  if (MARKUP.test(words)) return paragraph(elements);
  return { type: 'context', elements: [{ type: 'mrkdwn', text, verbatim: true }] };
}

function mrkdwn(each: RichTextElement): string {
  if (each.type === 'user') return `<@${each.user_id}>`;
  if (each.type === 'date') return `<!date^${each.timestamp}^${each.format}|${each.fallback}>`;
  const text = escapeText(('text' in each && each.text) || '');
  return each.type === 'link' ? `<${escapeText(each.url)}|${text}>` : text;
}
