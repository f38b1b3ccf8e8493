import nunjucks from 'nunjucks';
import { msg } from '../../text/message.ts';
import { type Locale, translate } from '../../text/translate.ts';
import { type Card, type Span, spanText } from '../card.ts';
import { plainText } from './plain.ts';
import { TEMPLATE } from './template.ts';

export interface Mail {
  subject: string;
  text: string;
  html: string;
}

const COLOURS: Record<Card['tone'], string> = {
  neutral: '#59636e',
  good: '#1a7f37',
  attention: '#bf8700',
  danger: '#cf222e',
};

// Only our own template is ever compiled. What users wrote reaches it as values, which are escaped.
const template = new nunjucks.Template(TEMPLATE, new nunjucks.Environment([], { autoescape: true }));

/** Of a card's buttons only the links are kept, so nothing that fetches a mail's links can act. */
export function renderMail(card: Card, locale: Locale): Mail {
  const buttons = card.blocks.flatMap((block) => (block.type === 'buttons' ? block.buttons : []));
  const links = buttons.filter((button) => 'url' in button);
  const footer = translate(msg('inbox.mailFooter'), locale);
  return {
    // A mail program would decode `=?…?=` into other words.
    subject: card.summary.replace(/[\s\p{Cc}]+/gu, ' ').replaceAll('=?', '=\u200B?'),
    text: [plainText(card), ...links.map(({ label, url }) => `${label}: ${url}`), `-- \n${footer}\n`].join(
      '\n\n',
    ),
    html: template.render({ ...card, locale, links, footer, pieces, colour: COLOURS[card.tone] }),
  };
}

function pieces(spans: Span[]): object[] {
  return spans.map((span) => ({ ...(typeof span === 'object' && span), text: spanText(span) }));
}
