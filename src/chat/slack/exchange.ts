import type { ModalView } from '@slack/types';
import { type Message, msg } from '../../text/message.ts';
import { type Locale, translate } from '../../text/translate.ts';
import type { Block, Card, Form } from '../../views/card.ts';
import type { Chat, Reply, Speaker } from '../contract.ts';
import { notice } from '../replies/notice.ts';
import type { SlackContext } from './context.ts';
import { sendPrivately, sendSnippet } from './private-message.ts';
import { type Audience, renderBlocks, renderMessage, withTone } from './render/card.ts';
import { requestButtons } from './render/controls.ts';
import { renderModal } from './render/modal.ts';
import type { Request, Visit } from './request.ts';

/** One identified person's turn: what they ask of `Chat`, and the ways to answer them. */
export interface Exchange {
  speaker: Speaker;
  locale: Locale;
  ask(request: Request): Promise<Reply>;
  /** `request` is what led to the reply, and is made again if its form can't be opened now. */
  answer(reply: Reply, request: Request): Promise<void>;
  modalOf(form: Form): Promise<ModalView>;
  showHome(): Promise<void>;
}

/** A name is not worth missing a trigger for. */
const NAMES_WAIT_MS = 400;
const MAX_HOME_BLOCKS = 100;
/** For someone who could not be identified. They may well be a member, so it is no refusal. */
export const TRY_AGAIN = msg('slack.tryAgain');

/** Undefined if Slack won't say who this is just now. */
export async function openExchange(
  slack: SlackContext,
  chat: Chat,
  visit: Visit,
): Promise<Exchange | undefined> {
  const { web, people, log, clock } = slack;
  const { user, eventId, place, trigger, modal } = visit;
  const identity = await people
    .identify(user)
    .catch((err) => log.warn({ err }, 'Slack did not identify a user.'));
  if (!identity) return undefined;
  const channel = { service: 'slack', id: place.channel } as const;
  const speaker: Speaker = { ...identity, id: user, channel, thread: place.thread, eventId };
  const locale = identity.locale ?? slack.locale;

  async function audience(blocks: Block[]): Promise<Audience> {
    return { members: await people.namedIn(blocks, NAMES_WAIT_MS), locale };
  }

  async function modalOf(form: Form): Promise<ModalView> {
    return renderModal(form, place, await audience(form.blocks));
  }

  /** The home tab has no messages, so an answer to a press there goes at its top. */
  async function showHome(answer?: Card): Promise<void> {
    const above: Block[] = answer ? [...withTone(answer), { type: 'divider' }] : [];
    const shown = [...above, ...(await chat.home(speaker)).blocks];
    const blocks = renderBlocks(shown, (await audience(shown)).members).slice(0, MAX_HOME_BLOCKS);
    const private_metadata = JSON.stringify({ place });
    await web.views.publish({ user_id: user, view: { type: 'home', private_metadata, blocks } });
  }

  async function showCard(card: Card, replaces?: boolean): Promise<void> {
    if (place.home && (await succeeds(showHome(card)))) return;
    await sendPrivately(slack, visit, renderMessage(card, await audience(card.blocks)), replaces);
  }

  async function showForm(form: Form, request: Request): Promise<void> {
    const view = await modalOf(form);
    if (modal && (await succeeds(web.views.update({ view_id: modal, view })))) return;
    const inTime = trigger && clock() < trigger.expiresAt;
    if (inTime && (await succeeds(web.views.open({ trigger_id: trigger.id, view })))) return;

    const label = translate(msg('slack.openForm'), locale);
    const button = requestButtons([{ label, request, thread: place.thread }]);
    const lead = msg(button.length > 0 ? 'slack.needsForm' : 'slack.tooLongForButton', {
      title: form.title,
    });
    const { text, blocks } = renderMessage(notice({ locale }, lead).card, await audience([]));
    await sendPrivately(slack, visit, { text, blocks: [...blocks, ...button] });
  }

  async function showFile({ card, name, text }: Reply & { kind: 'file' }): Promise<void> {
    const sent = await succeeds(sendSnippet(slack, user, name, text));
    const note = translate(msg(sent ? 'slack.fileSent' : 'slack.fileFailed', { name }), locale);
    await showCard({ ...card, blocks: [...card.blocks, { type: 'text', spans: [note], subtle: sent }] });
  }

  async function succeeds(call: Promise<unknown>): Promise<boolean> {
    try {
      await call;
      return true;
    } catch (err) {
      log.warn({ err }, 'A reply in Slack failed, and is made another way.');
      return false;
    }
  }

  return {
    speaker,
    locale,
    modalOf,
    showHome,
    ask: (request) =>
      'text' in request
        ? chat.say(request.text, speaker)
        : chat.press(request.press, request.values, speaker),
    async answer(reply, request) {
      if (reply.kind === 'card') await showCard(reply.card, reply.replaces);
      else if (reply.kind === 'form') await showForm(reply.form, request);
      else if (reply.kind === 'file') await showFile(reply);
      else if (place.home) await showHome();
    },
  };
}

/** A few words that need no answer from Slack about who the person is. */
export function tell(
  slack: SlackContext,
  visit: Visit,
  words: Message,
  locale = slack.locale,
): Promise<void> {
  return sendPrivately(
    slack,
    visit,
    renderMessage(notice({ locale }, words).card, { members: new Map(), locale }),
  );
}
