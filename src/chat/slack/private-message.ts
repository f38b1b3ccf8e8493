import { CALL_TIMEOUT_MS } from './api.ts';
import type { SlackContext } from './context.ts';
import { LITERAL, type SlackMessage } from './render/card.ts';
import type { Visit } from './request.ts';

/** Shows a message to one person: where they asked if Slack allows, and else in their direct messages. */
export async function sendPrivately(
  { web, log, clock }: SlackContext,
  { user, place: { channel, thread, response, home } }: Visit,
  message: SlackMessage,
  replaces = false,
): Promise<void> {
  const content = { ...message, ...LITERAL };

  async function byResponseUrl(url: string, replace_original: boolean): Promise<void> {
    const answer = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...content, response_type: 'ephemeral', replace_original, thread_ts: thread }),
      redirect: 'error',
      signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
    });
    const text = await answer.text();
    if (!answer.ok) throw new Error(`response_url answered ${answer.status}: ${text}`);
  }

  const ways = [
    response &&
      clock() < response.expiresAt &&
      (() => byResponseUrl(response.url, replaces && !!response.private)),
    !home && (() => web.chat.postEphemeral({ ...content, channel, user, thread_ts: thread })),
  ];
  for (const send of ways.filter((way) => typeof way === 'function')) {
    try {
      await send();
      return;
    } catch (err) {
      log.info({ err }, 'A private reply could not be shown in place.');
    }
  }
  await web.chat.postMessage({ ...content, channel: user });
}

/** A snippet can't be shown to one person in a channel, so it goes to their direct messages. */
export async function sendSnippet(
  { web }: SlackContext,
  user: string,
  name: string,
  text: string,
): Promise<void> {
  const { channel } = await web.conversations.open({ users: user });
  if (!channel?.id) throw new Error('Slack opened no direct conversation.');
  // Slack refuses an empty file.
  await web.filesUploadV2({ channel_id: channel.id, filename: name, title: name, content: text || '\n' });
}
