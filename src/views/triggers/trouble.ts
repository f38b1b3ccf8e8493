import type { Message } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Card, Span } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { footnote, paragraph, phrase, say } from '../run/words.ts';

export interface Trouble {
  trigger: string;
  /** Of the latest occasion, as is the reason. */
  label: Span;
  reason: Message;
  /** How many occasions this one message stands for. */
  count: number;
}

export function troubleCard(view: ViewContext, { trigger, label, reason, count }: Trouble): Card {
  const summary = say(view, 'triggers.couldNotStart', { trigger });
  return {
    summary,
    tone: 'danger',
    blocks: [
      { type: 'title', text: summary },
      paragraph(translate(reason, view.locale)),
      footnote(count > 1 ? phrase(view, 'triggers.timesThisHour', { times: count, label }) : label),
    ],
  };
}
