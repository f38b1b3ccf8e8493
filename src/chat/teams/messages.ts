import { CardFactory } from 'botbuilder';
import type { JsonObject } from '../../core/json.ts';
import type { Message } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { type Locale, translate } from '../../text/translate.ts';
import type { Outgoing } from './connector.ts';

const SUMMARY_LENGTH = 200;

/** With a `text` beside it, Teams would split the message in two, which then can't be updated. */
export function cardMessage(card: JsonObject, summary: string): Outgoing {
  return {
    type: 'message',
    summary: shorten(summary, SUMMARY_LENGTH),
    attachments: [CardFactory.adaptiveCard(card)],
  };
}

export function plainMessage(message: Message, locale: Locale): Outgoing {
  return { type: 'message', textFormat: 'plain', text: translate(message, locale) };
}
