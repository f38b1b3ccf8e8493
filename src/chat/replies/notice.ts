import type { Message } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Block, Button, Card } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { fitCard } from '../../views/fit.ts';
import type { Reply } from '../contract.ts';

export type CardReply = Reply & { kind: 'card' };

export const NO_REPLY: Reply = { kind: 'none' };

export function cardReply(card: Card): CardReply {
  return { kind: 'card', card: fitCard(card) };
}

export function titled(title: string, blocks: Block[], tone: Card['tone'] = 'neutral'): CardReply {
  return cardReply({ summary: title, tone, blocks: [{ type: 'title', text: title }, ...blocks] });
}

/** A sentence or two, and what can be done about it. */
export function notice(
  { locale }: Pick<ViewContext, 'locale'>,
  message: Message,
  tone: Card['tone'] = 'neutral',
  buttons: Button[] = [],
): CardReply {
  const summary = translate(message, locale);
  return cardReply({
    summary,
    tone,
    blocks: [
      { type: 'text', spans: [summary] },
      { type: 'buttons', buttons },
    ],
  });
}

/** Takes the place of the private card or the form that led to it. */
export function replacing(reply: Reply): Reply {
  return reply.kind === 'card' ? { ...reply, replaces: true } : reply;
}
