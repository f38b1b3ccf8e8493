import type { JsonObject } from '../../core/json.ts';
import type { Block, Card, Span } from '../card.ts';
import { action, picker } from './controls.ts';
import { keepSpacing, narrow } from './literal.ts';
import type { AdaptiveOptions } from './options.ts';
import { paragraph } from './spans.ts';

const BANNERS = { neutral: 'emphasis', good: 'good', attention: 'warning', danger: 'attention' };
/** More would have their labels cut on a phone. */
const BUTTONS_IN_ROW = 3;

/** A title or headline that opens the card is a banner in the colour of its tone. */
export function body(blocks: Block[], tone: Card['tone'], options: AdaptiveOptions): JsonObject[] {
  return blocks.flatMap((block, index) => {
    const [first, ...rest] = elements(block, index, options);
    if (!first) return [];
    if (index === 0 && (block.type === 'title' || (tone !== 'neutral' && isHeadline(block)))) {
      return [{ type: 'Container', style: BANNERS[tone], bleed: true, items: [first] }];
    }
    const before = blocks[index - 1]?.type;
    // In a list of runs, buttons would otherwise sit closer to the next run than to their own.
    const isDivided =
      before === 'divider' || (before === 'buttons' && block.type === 'text' && !block.subtle);
    return [isDivided ? { ...first, separator: true, spacing: 'Medium' } : first, ...rest];
  });
}

export function elements(block: Block, index: number, options: AdaptiveOptions): JsonObject[] {
  switch (block.type) {
    case 'title':
      return paragraph([block.text], options, { weight: 'Bolder', size: 'Medium' });
    case 'text':
      return paragraph(block.spans, options, block.subtle ? { isSubtle: true, size: 'Small' } : {});
    case 'facts':
      return block.facts.map((fact, row) => ({
        ...factRow(fact, options),
        spacing: row ? 'Small' : 'Default',
      }));
    case 'code': {
      const items = paragraph([keepSpacing(block.text)], options, { fontType: 'Monospace', size: 'Small' });
      return items.length > 0 ? [{ type: 'Container', style: 'emphasis', items }] : [];
    }
    case 'buttons': {
      const actions = block.buttons.map((button) => action(button, options));
      return Array.from({ length: Math.ceil(actions.length / BUTTONS_IN_ROW) }, (_, row) => ({
        type: 'ActionSet',
        spacing: row ? 'Default' : 'Medium',
        actions: actions.slice(row * BUTTONS_IN_ROW, (row + 1) * BUTTONS_IN_ROW),
      }));
    }
    case 'picker':
      return picker(block, `picker:${index}`, options);
    case 'divider':
      return [];
  }
}

function isHeadline(block: Block): boolean {
  const isBold = (span: Span): boolean =>
    typeof span === 'object' && 'style' in span && span.style === 'bold';
  return block.type === 'text' && block.spans.every(isBold);
}

/** Columns, as a FactSet would render its values as Markdown. */
function factRow({ label, value }: { label: string; value: Span[] }, options: AdaptiveOptions): JsonObject {
  return {
    type: 'ColumnSet',
    columns: [
      {
        type: 'Column',
        width: 1,
        items: paragraph([options.wrapsAnywhere ? label : narrow(label)], options, { isSubtle: true }),
      },
      { type: 'Column', width: 2, items: paragraph(value, options) },
    ],
  };
}
