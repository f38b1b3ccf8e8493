import { msg } from '../../text/message.ts';
import { keepEnd } from '../../text/shorten.ts';
import { type Locale, translate } from '../../text/translate.ts';
import type { Block, Card } from '../../views/card.ts';
import type { Reply } from '../contract.ts';

const PART_LENGTH = 16_000;
/** Whole lines, unless that would leave a part less than nine tenths full. */
const PART = new RegExp(
  `[^]{1,${PART_LENGTH}}$|[^]{${PART_LENGTH * 0.9},${PART_LENGTH}}(?<=\\n)|[^]{1,${PART_LENGTH}}(?![\\uDC00-\\uDFFF])`,
  'g',
);
/** Four parts at most. With the reply's own card, that is fewer messages than Teams takes in one second. */
const MAX_FILE_LENGTH = 56_000;
/** A notice is gone in a few seconds. */
const NOTICE_LENGTH = 200;

export type Visible = Exclude<Reply, { kind: 'none' }>;

/** A bot can't attach a file without asking for consent first, so the end of the text goes out as cards. */
export function fileCards({ name, text }: { name: string; text: string }, locale: Locale): Card[] {
  const parts = keepEnd(text, MAX_FILE_LENGTH).match(PART) ?? [];
  const cut = translate(msg('teams.fileCut', { limit: MAX_FILE_LENGTH }), locale);
  return parts.map((part, index) => {
    const summary = translate(msg('teams.filePart', { name, part: index + 1, parts: parts.length }), locale);
    const heading = index === 0 && text.length > MAX_FILE_LENGTH ? `${summary}\n${cut}` : summary;
    const blocks: Block[] = [
      { type: 'text', spans: [heading], subtle: true },
      { type: 'code', text: part },
    ];
    return { summary, tone: 'neutral', blocks };
  });
}

/** Whether nothing will happen until the person does something with the reply. */
export function needsAnswer(reply: Visible): boolean {
  if (reply.kind === 'form') return true;
  return reply.card.blocks.some(({ type }) => type === 'picker' || type === 'buttons');
}

/** The reply as a passing notice, if it is a few plain words. Clients may render Markdown in a notice. */
export function asNotice(reply: Visible): string | undefined {
  if (reply.kind !== 'card') return undefined;
  const lines = reply.card.blocks.map(plainLine);
  const text = lines.join('\n');
  const fits = text.length > 0 && text.length <= NOTICE_LENGTH && !/[[<*`]/.test(text);
  return fits && !lines.includes(undefined) ? text : undefined;
}

function plainLine(block: Block): string | undefined {
  if (block.type === 'title') return block.text;
  if (block.type !== 'text') return undefined;
  const parts = block.spans.map((span) => {
    if (typeof span === 'string') return span;
    if ('person' in span) return span.person;
    return 'style' in span ? span.text : undefined;
  });
  return parts.includes(undefined) ? undefined : parts.join('');
}
