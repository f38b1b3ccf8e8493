import type { Block, Card, Span } from '../../src/views/card.ts';
import { decodePress } from '../../src/views/press.ts';

function spanText(span: Span) {
  if (typeof span === 'string') return span;
  if ('person' in span) return `${span.ping ? '@' : ''}${span.person}`;
  return 'time' in span ? new Date(span.time).toISOString().slice(11, 16) : span.text;
}

function blockText(block: Block) {
  if (block.type === 'text') return block.spans.map(spanText).join('');
  if (block.type === 'facts')
    return block.facts.map(({ label, value }) => `${label}: ${value.map(spanText).join('')}`).join('\n');
  return 'text' in block ? block.text : [];
}

/** A card as a person reads it, with `@` before those who are pinged. */
export const textOf = (card?: Card) => card?.blocks.flatMap(blockText).join('\n') ?? '';
export const buttonsOf = (card?: Card) =>
  card?.blocks.flatMap((block) => (block.type === 'buttons' ? block.buttons : [])) ?? [];
export const labelsOf = (card?: Card) => buttonsOf(card).map(({ label }) => label);

export function pressOf(card: Card, label: string) {
  const button = buttonsOf(card).find((candidate) => candidate.label === label);
  return button && 'press' in button ? decodePress(button.press) : undefined;
}
