import { type Block, type Card, type Span, spanText } from '../card.ts';

/** A card's words with no markup. Its buttons are left out, as nothing can be pressed in a text. */
export function plainText({ blocks }: Card): string {
  return blocks.map(blockText).filter(Boolean).join('\n\n');
}

function blockText(block: Block): string {
  switch (block.type) {
    case 'title':
      return block.text;
    case 'code':
      return block.text.replace(/^/gm, '    ');
    case 'text':
      return lineText(block.spans);
    case 'facts':
      return block.facts.map(({ label, value }) => `${label}: ${lineText(value)}`).join('\n');
    default:
      return '';
  }
}

function lineText(spans: Span[]): string {
  return spans
    .map((span) =>
      typeof span === 'object' && 'url' in span ? `${span.text} <${span.url}>` : spanText(span),
    )
    .join('');
}
