import { keepEnd, shorten } from '../text/shorten.ts';
import { type Block, CARD_LIMITS, type Card, type Span } from './card.ts';

const SUMMARY_LENGTH = 200;
const TITLE_LENGTH = 150;
const MOST_FACTS = 10;
const LABEL_LENGTH = 60;
/** About what a service writes for a time. */
const TIME_LENGTH = 24;

/** Holds a card to `CARD_LIMITS`. The longest blocks give way first, and the buttons stay. */
export function fitCard(card: Card): Card {
  const blocks = fewEnough(card.blocks.filter((block) => !isEmpty(block)));
  const room = fairShare(blocks.map(lengthOf), CARD_LIMITS.characters);
  return {
    summary: shorten(card.summary.replace(/\s+/g, ' '), SUMMARY_LENGTH),
    tone: card.tone,
    blocks: blocks.map((block) => cut(block, Math.min(room, CARD_LIMITS.charactersInBlock))),
  };
}

/** For a service that refused the card: its one line, and its buttons. */
export function shortForm({ summary, tone, blocks }: Card): Card {
  const buttons = blocks.filter(({ type }) => type === 'buttons');
  return { summary, tone, blocks: [{ type: 'text', spans: [summary] }, ...buttons] };
}

/** The characters that a block shows. */
export function lengthOf(block: Block): number {
  switch (block.type) {
    case 'title':
    case 'code':
      return block.text.length;
    case 'text':
      return sum(block.spans.map(spanLength));
    case 'facts':
      return sum(block.facts.map(({ label, value }) => label.length + sum(value.map(spanLength))));
    default:
      return 0;
  }
}

function isEmpty(block: Block): boolean {
  if (block.type === 'buttons') return block.buttons.length === 0;
  return block.type !== 'picker' && block.type !== 'divider' && lengthOf(block) === 0;
}

function fewEnough(blocks: Block[]): Block[] {
  const excess = blocks.length - CARD_LIMITS.blocks;
  if (excess <= 0) return blocks;
  const isControl = ({ type }: Block): boolean => type === 'buttons' || type === 'picker';
  const dropped = new Set(blocks.filter((block) => !isControl(block)).slice(-excess));
  return blocks.filter((block) => !dropped.has(block)).slice(0, CARD_LIMITS.blocks);
}

/** The greatest length to which all may be cut so that they fit in `total` together. */
function fairShare(lengths: number[], total: number): number {
  let left = total;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return total;
}

function cut(block: Block, room: number): Block {
  switch (block.type) {
    case 'title':
      return { ...block, text: shorten(block.text, Math.min(room, TITLE_LENGTH)) };
    case 'code':
      return { ...block, text: keepEnd(block.text, room) };
    case 'text':
      return { ...block, spans: cutSpans(block.spans, room) };
    case 'facts': {
      const facts = block.facts.slice(0, MOST_FACTS);
      const lengths = facts.map((fact) => lengthOf({ type: 'facts', facts: [fact] }));
      const share = fairShare(lengths, room);
      return { ...block, facts: facts.map(({ label, value }) => cutFact(label, value, share)) };
    }
    case 'buttons':
      return { ...block, buttons: block.buttons.slice(0, CARD_LIMITS.buttons) };
    case 'picker':
      return { ...block, options: block.options.slice(0, CARD_LIMITS.options) };
    case 'divider':
      return block;
  }
}

function cutFact(written: string, value: Span[], room: number): { label: string; value: Span[] } {
  const label = shorten(written, Math.min(LABEL_LENGTH, Math.floor(room / 2)));
  return { label, value: cutSpans(value, room - label.length) };
}

function cutSpans(spans: Span[], room: number): Span[] {
  if (sum(spans.map(spanLength)) <= room) return spans;
  const kept: Span[] = [];
  let left = room;
  for (const span of spans) {
    if (spanLength(span) >= left) return [...kept, cutSpan(span, left)];
    kept.push(span);
    left -= spanLength(span);
  }
  return kept;
}

function cutSpan(span: Span, room: number): Span {
  if (typeof span === 'string') return shorten(`${span}…`, room);
  return 'text' in span ? { ...span, text: shorten(`${span.text}…`, room) } : '…';
}

function spanLength(span: Span): number {
  if (typeof span === 'string') return span.length;
  if ('text' in span) return span.text.length;
  return 'person' in span ? span.person.length : TIME_LENGTH;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
