import { within } from '../../core/within.ts';
import { msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import type { Chat, Speaker } from '../contract.ts';
import type { Acknowledge } from './acknowledging.ts';
import type { SlackContext } from './context.ts';
import { openExchange, TRY_AGAIN, tell } from './exchange.ts';
import type { Request, Visit } from './request.ts';

interface Delivery {
  visit: Visit;
  /** Undefined for a choice that is no longer on offer. */
  read(speaker: Speaker): Promise<Request | undefined>;
  acknowledge: Acknowledge;
}

/**
 * Words or a press: acknowledged once `Chat` has stored what they do, and answered after that. Slack would
 * show a slow one as failed and invite a repeat, so that one is acknowledged in time, and the person is told.
 */
export async function serve(
  slack: SlackContext,
  chat: Chat,
  { visit, read, acknowledge }: Delivery,
): Promise<void> {
  let locale: Locale | undefined;

  /** Gives the way to answer. */
  async function decide(): Promise<() => Promise<void>> {
    const exchange = await openExchange(slack, chat, visit);
    if (!exchange) return () => tell(slack, visit, TRY_AGAIN);
    locale = exchange.locale;
    const request = await read(exchange.speaker);
    if (!request) return () => tell(slack, visit, msg('slack.choiceGone'), locale);
    const reply = await exchange.ask(request);
    return () => exchange.answer(reply, request);
  }

  const deciding = decide();
  const isInTime = await within(slack.answerWithinMs, deciding);
  await acknowledge();
  if (!isInTime) {
    await tell(slack, visit, msg('slack.slow'), locale).catch((err: unknown) =>
      slack.log.warn({ err }, 'A person in Slack could not be told to wait.'),
    );
  }
  const answer = await deciding;
  await answer();
}
