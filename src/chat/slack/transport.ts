import type { ChatPostMessageArguments, ConversationsHistoryResponse } from '@slack/web-api';
import { type Destination, type Posted, type Transport, TransportError } from '../../delivery/transport.ts';
import type { Card } from '../../views/card.ts';
import { errorCode, noneOn } from './api.ts';
import { createChannels } from './channels.ts';
import type { SlackContext } from './context.ts';
import { asTransportError } from './faults.ts';
import { slackRates } from './rates.ts';
import { LITERAL, renderMessage, type SlackMessage } from './render/card.ts';

/** Slack drops metadata whose type has a dot. */
const EVENT_TYPE = 'runbook_message';
const NAMES_WAIT_MS = 1500;

export function createTransport({ web, workspace, people, locale, clock }: SlackContext): Transport {
  const channels = createChannels(web, clock);

  async function render(card: Card): Promise<SlackMessage> {
    return renderMessage(card, { members: await people.namedIn(card.blocks, NAMES_WAIT_MS), locale });
  }

  /** For a person, `channel` is their user id, which Slack takes as the place to post. */
  async function locate(to: Destination): Promise<Omit<Posted, 'id'>> {
    if ('under' in to) return { channel: to.under.channel, thread: to.under.thread ?? to.under.id };
    const channel = 'person' in to ? (await people.byEmail(to.person))?.id : await channels.find(to.channel);
    if (!channel) throw new TransportError('unreachable');
    return { channel };
  }

  async function post(to: Destination, card: Card, key: string): Promise<Posted> {
    const { channel, thread } = await locate(to);
    const broadcast = 'under' in to && to.broadcast === true;
    const message: ChatPostMessageArguments = {
      channel,
      ...(await render(card)),
      ...LITERAL,
      ...(thread && broadcast ? { thread_ts: thread, reply_broadcast: true } : { thread_ts: thread }),
      metadata: { event_type: EVENT_TYPE, event_payload: { key } },
    };
    let answer = await web.chat.postMessage(message).catch(noneOn('not_in_channel'));
    if (!answer) {
      await web.conversations.join({ channel });
      answer = await web.chat.postMessage(message);
    }
    if (!answer.ts) throw new TransportError('unavailable');
    const posted = { channel: answer.channel ?? channel, id: answer.ts };
    if (thread && !answer.message?.thread_ts) await refuseOrphan(posted, thread);
    return thread ? { ...posted, thread } : posted;
  }

  /** Slack puts a reply to a deleted message in the channel, with no error. */
  async function refuseOrphan({ channel, id }: Posted, thread: string): Promise<void> {
    const parent = await web.conversations.replies({ channel, ts: thread, limit: 1 }).catch(errorCode);
    // A thread outlives its first message if it has replies.
    const isGone =
      typeof parent === 'object' ? parent.messages?.[0]?.ts !== thread : parent === 'thread_not_found';
    if (!isGone) return;
    // If it can't be taken back it stands as posted, so that it is not sent twice.
    const removed = await web.chat.delete({ channel, ts: id }).catch(() => undefined);
    if (removed) throw new TransportError('gone');
  }

  async function update({ channel, id }: Posted, card: Card): Promise<void> {
    await web.chat.update({ channel, ts: id, parse: 'none', ...(await render(card)) });
  }

  /** Unlike posting, reading takes no user id in place of a direct conversation's. */
  async function conversationAt(address: string): Promise<string> {
    if (!/^[UW]/.test(address)) return address;
    return (await web.conversations.open({ users: address })).channel?.id ?? address;
  }

  async function find(to: Destination, key: string, since: number): Promise<Posted | undefined> {
    const { botUser } = await workspace.load();
    const { thread, channel: address } = await locate(to);
    const channel = await conversationAt(address);
    const oldest = (Math.max(0, since) / 1000).toFixed(6);
    let cursor: string | undefined;
    do {
      const range = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
      const reading = thread
        ? web.conversations.replies({ ...range, ts: thread })
        : web.conversations.history(range);
      const page = await reading.catch(noneOn('not_in_channel'));
      const id = page?.messages?.find((message) => message.user === botUser && keyOf(message) === key)?.ts;
      if (id) return { channel, id, ...(thread && { thread }) };
      cursor = page?.response_metadata?.next_cursor;
    } while (cursor);
    return undefined;
  }

  function linkTo({ channel, id, thread }: Posted): string {
    const path = `archives/${channel}/p${id.replace('.', '')}`;
    const query = thread ? `?thread_ts=${thread}&cid=${channel}` : '';
    return new URL(path + query, workspace.known()?.url ?? 'https://slack.com/').href;
  }

  return {
    service: 'slack',
    post: (to, card, key) => post(to, card, key).catch(fail),
    update: (message, card) => update(message, card).catch(fail),
    find: (to, key, since) => find(to, key, since).catch(fail),
    remove: ({ channel, id }) => web.chat.delete({ channel, ts: id }).then(() => undefined, fail),
    linkTo,
    rates: slackRates(channels),
  };
}

function keyOf({
  metadata,
}: Pick<NonNullable<ConversationsHistoryResponse['messages']>[0], 'metadata'>): unknown {
  const payload = metadata?.event_payload;
  return payload && 'key' in payload ? payload.key : undefined;
}

function fail(error: unknown): never {
  throw asTransportError(error);
}
