import type { KnownBlock, RichTextElement } from '@slack/types';
import { msg } from '../../../text/message.ts';
import { keepEnd } from '../../../text/shorten.ts';
import { type Locale, translate } from '../../../text/translate.ts';
import type { Block, Card, Span } from '../../../views/card.ts';
import { renderButtons, renderPicker } from './controls.ts';
import { condense, footnote, inline, type Members, paragraph } from './spans.ts';
import { escapeText, escapeWithin, plain } from './text.ts';

export interface Audience {
  members: Members;
  locale: Locale;
}

export interface SlackMessage {
  text: string;
  blocks: KnownBlock[];
}

/** Goes with every new message: its `text` is not parsed, and no link in it is fetched. */
export const LITERAL = { mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false } as const;

/** Slack documents no total for a message. These are below the smallest at which refusals were reported. */
const MESSAGE = { blocks: 50, json: 12_500, text: 10_500 };
const MAX_HEADER = 150;
/** The characters that each block may keep, tried in turn on a message that is too large. */
const ROOMS = [Number.POSITIVE_INFINITY, 2000, 1400, 1000, 600, 300, 120];
const SIGN = /^[\p{So}\p{Extended_Pictographic}]/u;
const MARKS = { neutral: '', good: '🟢 ', attention: '🟡 ', danger: '🔴 ' };

export function renderMessage(card: Card, audience: Audience): SlackMessage {
  const text = escapeWithin(card.summary, 1000);
  const blocks = fitted(withTone(card), audience);
  return {
    text,
    blocks: blocks.length > 0 ? blocks : [{ type: 'section', text: plain(card.summary, 3000) }],
  };
}

/** Blocks have no colour, so the tone goes before the heading, unless the card opens with a sign of its own. */
export function withTone({ blocks, tone }: Card): Block[] {
  const [first, ...rest] = blocks;
  if (first?.type !== 'title') return blocks;
  const openings = [first.text, rest[0]?.type === 'text' && rest[0].spans[0]];
  if (openings.some((text) => typeof text === 'string' && SIGN.test(text))) return blocks;
  return [{ type: 'title', text: MARKS[tone] + first.text }, ...rest];
}

export function renderBlocks(blocks: Block[], members: Members, room?: number): KnownBlock[] {
  function flow(spans: Span[], wrap: (elements: RichTextElement[]) => KnownBlock): KnownBlock[] {
    const elements = inline(spans, members);
    return elements.length > 0 ? [wrap(room ? condense(elements, room) : elements)] : [];
  }

  function render(block: Block): KnownBlock[] {
    switch (block.type) {
      case 'title':
        return escapeText(block.text).length <= MAX_HEADER
          ? [{ type: 'header', text: plain(block.text, MAX_HEADER) }]
          : flow([{ text: block.text, style: 'bold' }], paragraph);
      case 'text':
        return flow(block.spans, block.subtle ? footnote : paragraph);
      case 'facts':
        return flow(block.facts.flatMap(factLine), paragraph);
      case 'code':
        return block.text ? [preformatted(room ? keepEnd(block.text, room) : block.text)] : [];
      case 'buttons':
        return renderButtons(block.buttons);
      case 'picker':
        return renderPicker(block);
      case 'divider':
        return [{ type: 'divider' }];
    }
  }

  return blocks.flatMap(render);
}

/** One line each: a section's two columns become twice as many lines on a phone. */
function factLine({ label, value }: { label: string; value: Span[] }, index: number): Span[] {
  return [index > 0 ? '\n' : '', { text: label, style: 'bold' }, ': ', ...value];
}

function preformatted(text: string): KnownBlock {
  return {
    type: 'rich_text',
    elements: [{ type: 'rich_text_preformatted', elements: [{ type: 'text', text }] }],
  };
}

/** Gives up styles first, then the ends of long texts, then whole blocks, and buttons last of all. */
function fitted(blocks: Block[], { members, locale }: Audience): KnownBlock[] {
  let shown = renderBlocks(blocks, members);
  if (fits(shown)) return shown;
  const notice = footnote([{ type: 'text', text: translate(msg('slack.shortened'), locale) }]);
  for (const room of ROOMS) {
    shown = renderBlocks(blocks, members, room);
    const whole = Number.isFinite(room) ? [...shown, notice] : shown;
    if (fits(whole)) return whole;
  }
  while (!fits([...shown, notice])) {
    const lastText = shown.findLastIndex((block, index) => index > 0 && block.type !== 'actions');
    shown.splice(lastText, 1);
  }
  return [...shown, notice];
}

function fits(blocks: KnownBlock[]): boolean {
  let text = 0;
  const json = JSON.stringify(blocks, (key, value) => {
    if (key === 'text' && typeof value === 'string') text += value.length;
    return value;
  });
  return blocks.length <= MESSAGE.blocks && json.length <= MESSAGE.json && text <= MESSAGE.text;
}
