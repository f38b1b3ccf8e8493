import type { JsonObject } from '../../core/json.ts';
import { msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Block, Span } from '../card.ts';
import { elements } from './blocks.ts';
import type { AdaptiveOptions } from './options.ts';

/** Teams takes 100 KB of UTF-16 for a whole message; this leaves room for what goes around the card. */
const MAX_LENGTH = 48_000;

const lengthOf = (json: unknown): number => JSON.stringify(json).length;

/** Every span costs far more JSON than its text. A card too large gives up its styling, then its largest blocks. */
export function withinSize(
  blocks: Block[],
  draw: (blocks: Block[]) => JsonObject,
  options: AdaptiveOptions,
): JsonObject {
  let card = draw(blocks);
  if (lengthOf(card) <= MAX_LENGTH) return card;

  const kept = blocks.map(unstyled);
  const gap: Block = { type: 'text', spans: [translate(msg('teams.leftOut'), options.locale)], subtle: true };
  const largestFirst = kept
    .map((block, index) => ({ index, length: lengthOf(elements(block, index, options)) }))
    .sort((a, b) => b.length - a.length);
  card = draw(kept);
  for (const { index } of largestFirst) {
    if (lengthOf(card) <= MAX_LENGTH) break;
    kept[index] = gap;
    card = draw(kept);
  }
  return card;
}

function unstyled(block: Block): Block {
  const plain = (span: Span): Span => (typeof span === 'object' && 'style' in span ? span.text : span);
  if (block.type === 'text') return { ...block, spans: block.spans.map(plain) };
  if (block.type !== 'facts') return block;
  const spans = block.facts.flatMap(({ label, value }, row) => [row ? '\n' : '', `${label}: `, ...value]);
  return { type: 'text', spans: spans.map(plain) };
}
