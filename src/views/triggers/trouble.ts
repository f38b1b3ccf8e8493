import type { Message } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { footnote, paragraph, say } from '../run/words.ts';

export interface Trouble {
  trigger: string;
  /** Of the latest occasion, as is the reason. */
  label: string;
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
      footnote(count > 1 ? say(view, 'triggers.timesThisHour', { times: count, label }) : label),
    ],
  };
}
