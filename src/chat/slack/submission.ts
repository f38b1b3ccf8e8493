import type { AckFn, ViewOutput, ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { digestOf } from '../../core/digest.ts';
import { within } from '../../core/within.ts';
import { msg } from '../../text/message.ts';
import type { Form } from '../../views/card.ts';
import type { Chat, Reply } from '../contract.ts';
import { noneOn } from './api.ts';
import type { SlackContext } from './context.ts';
import { type Exchange, openExchange, TRY_AGAIN, tell } from './exchange.ts';
import { noticeModal, placeOf, submissionOf } from './render/modal.ts';
import { escapeWithin } from './render/text.ts';

interface Outcome {
  exchange: Exchange;
  reply: Reply;
  /** For the acknowledgement. Without one, the modal closes. */
  response?: ViewResponseAction;
}

/** Errors show beside their fields only if they are in the acknowledgement, so this one waits for `Chat`. */
export async function handleSubmission(
  slack: SlackContext,
  chat: Chat,
  { user, view, ack }: { user: string; view: ViewOutput; ack: AckFn<ViewResponseAction> },
): Promise<void> {
  const request = submissionOf(view);
  // Submitting the same entries again, after an acknowledgement was lost, is the same request.
  const eventId = digestOf(view.id, request);
  const visit = { user, eventId, place: placeOf(view), modal: view.id };
  const tryAgain = noticeModal(TRY_AGAIN, slack.locale);

  async function decide(): Promise<Outcome | 'unidentified'> {
    const exchange = await openExchange(slack, chat, visit);
    if (!exchange) return 'unidentified';
    const reply = await exchange.ask(request);
    if (reply.kind !== 'form') return { exchange, reply };
    const response = errorsBesideFields(reply.form, view) ?? {
      response_action: 'update',
      view: await exchange.modalOf(reply.form),
    };
    return { exchange, reply, response };
  }

  /** Answers after the acknowledgement has gone, and leaves the modal saying what became of it. */
  async function answerLate(outcome: Outcome | 'unidentified'): Promise<void> {
    if (outcome === 'unidentified') {
      // The window said that it could be closed, so this must reach them outside it too.
      await tell(slack, visit, TRY_AGAIN);
      return showInModal(tryAgain);
    }
    const { exchange, reply } = outcome;
    await exchange.answer(reply, request);
    if (reply.kind !== 'form') await showInModal(noticeModal(msg('slack.handled'), exchange.locale));
  }

  async function showInModal(notice: ModalView): Promise<void> {
    // They may have closed it already.
    await slack.web.views.update({ view_id: view.id, view: notice }).catch(noneOn('not_found'));
  }

  const deciding = decide();
  const early = await within(slack.answerWithinMs, deciding);
  // Pushed over the form, which keeps what they typed.
  if (early === 'unidentified') return ack({ response_action: 'push', view: tryAgain });
  if (early?.response) return ack(early.response);
  const working = noticeModal(msg('slack.working'), slack.locale);
  await Promise.all(
    early
      ? [ack(), early.exchange.answer(early.reply, request)]
      : [ack({ response_action: 'update', view: working }), deciding.then(answerLate)],
  );
}

function errorsBesideFields({ fields }: Form, view: ViewOutput): ViewResponseAction | undefined {
  const errors = fields.flatMap(({ name, error }) =>
    error ? [[name, escapeWithin(error, 2000)] as const] : [],
  );
  const allShown = errors.every(([name]) => Object.hasOwn(view.state.values, name));
  return errors.length > 0 && allShown
    ? { response_action: 'errors', errors: Object.fromEntries(errors) }
    : undefined;
}
