import type { App, BlockAction, BlockElementAction, ViewSubmitAction } from '@slack/bolt';
import type { AppMentionEvent, GenericMessageEvent } from '@slack/types';
import { within } from '../../core/within.ts';
import { msg } from '../../text/message.ts';
import type { Chat, Speaker } from '../contract.ts';
import type { SlackContext } from './context.ts';
import { askToTryAgain, openExchange } from './exchange.ts';
import { ACTION } from './render/controls.ts';
import { FORM, placeOf } from './render/modal.ts';
import { abbreviated, MAX_OPTIONS, optionId, renderOptions } from './render/options.ts';
import type { Place, Request, Visit } from './request.ts';
import { ACK_WAIT_MS, handleSubmission } from './submission.ts';
import { typedText } from './typed-text.ts';

// Both a little short of Slack's 3 seconds and 30 minutes, which began before we heard.
const TRIGGER_LIFE_MS = 2500;
const RESPONSE_URL_LIFE_MS = 29 * 60_000;

type Said = Pick<AppMentionEvent, 'user' | 'bot_id' | 'channel' | 'thread_ts' | 'edited'> &
  Pick<GenericMessageEvent, 'text'>;

/** What people do: words, presses, searches, forms and the home tab. */
export function listenToPeople(app: App, slack: SlackContext, chat: Chat): void {
  const { clock, workspace } = slack;

  /** `read` gives undefined for a choice that is no longer on offer. */
  async function serve(
    visit: Visit,
    read: (speaker: Speaker) => Promise<Request | undefined>,
  ): Promise<void> {
    const exchange = await openExchange(slack, chat, visit);
    if (!exchange) return askToTryAgain(slack, visit);
    const request = await read(exchange.speaker);
    if (!request) return exchange.tell(msg('slack.choiceGone'));
    return exchange.answer(await exchange.ask(request), request);
  }

  function hear(visit: Visit, sent: string): Promise<void> {
    return serve(visit, async () => ({ text: typedText(sent, (await workspace.load()).botUser) }));
  }

  async function hearMessage(said: Said, eventId: string): Promise<void> {
    // Slack sends a mention again when it is edited, and mending a typo must not repeat a run.
    if (!said.user || said.bot_id || said.edited) return;
    const place = { channel: said.channel, thread: said.thread_ts };
    await hear({ user: said.user, eventId, place }, said.text ?? '');
  }

  function triggered(user: string, id: string, place: Place): Visit {
    return { user, eventId: id, place, trigger: { id, expiresAt: clock() + TRIGGER_LIFE_MS } };
  }

  function responseTo(url: string): NonNullable<Place['response']> {
    return { url, expiresAt: clock() + RESPONSE_URL_LIFE_MS };
  }

  function pressed(
    { user, trigger_id, view, container, response_url }: BlockAction,
    inThread?: string,
  ): Visit {
    if (view) {
      const modal = view.type === 'modal' ? view.id : undefined;
      return { ...triggered(user.id, trigger_id, placeOf(view)), modal };
    }
    // The first message of a thread is read in the channel, so that is where its answers go.
    const thread = container.thread_ts === container.message_ts ? undefined : container.thread_ts;
    return triggered(user.id, trigger_id, {
      channel: container.channel_id,
      thread: thread ?? inThread,
      response: { ...responseTo(response_url), private: container.is_ephemeral === true },
    });
  }

  async function picked(id: string, speaker: Speaker): Promise<string | undefined> {
    const start = abbreviated(id);
    if (start === undefined) return id;
    const offered = await Promise.all([start, ''].map((query) => chat.search(query, speaker)));
    return offered.flat().find(({ value }) => optionId(value) === id)?.value;
  }

  async function act(body: BlockAction, action: BlockElementAction): Promise<void> {
    if (action.type === 'external_select' && action.selected_option?.value) {
      const [press, id] = [action.action_id.slice(ACTION.pick.length), action.selected_option.value];
      await serve(pressed(body), async (speaker) => {
        const choice = await picked(id, speaker);
        return choice === undefined ? undefined : { press, values: { choice } };
      });
    } else if (action.type === 'button' && action.value) {
      const { request, thread }: { request: Request; thread?: string } = action.action_id.startsWith(
        ACTION.request,
      )
        ? JSON.parse(action.value)
        : { request: { press: action.value, values: {} } };
      await serve(pressed(body, thread), async () => request);
    }
  }

  // Any name, so that a second installation can call its command /runbook-staging.
  app.command(/./, async ({ ack, command }) => {
    const place = { channel: command.channel_id, response: responseTo(command.response_url) };
    const visit = triggered(command.user_id, command.trigger_id, place);
    await ack();
    await hear(visit, command.text);
  });

  app.event('app_mention', ({ event, body }) => hearMessage(event, body.event_id));

  app.event('message', async ({ event, body }) => {
    if (event.channel_type === 'im' && !event.subtype) await hearMessage(event, body.event_id);
  });

  app.event('app_home_opened', async ({ event: { tab, user, channel }, body }) => {
    if (tab !== 'home') return;
    // Before their first direct message there may be no channel. Slack takes a user's id for it.
    const visit = { user, eventId: body.event_id, place: { channel: channel || user, home: true } };
    const exchange = await openExchange(slack, chat, visit);
    await (exchange ? exchange.showHome() : askToTryAgain(slack, visit));
  });

  app.action<BlockAction>({ type: 'block_actions' }, async ({ ack, body, action }) => {
    await ack();
    await act(body, action);
  });

  app.options(/./, async ({ ack, body }) => {
    const { user, value, channel } = body;
    const place = body.view ? placeOf(body.view) : { channel: channel?.id ?? user.id };
    const searching = openExchange(slack, chat, { user: user.id, eventId: `search:${clock()}`, place }).then(
      (exchange) => exchange && chat.search(value, exchange.speaker),
    );
    const found = (await within(ACK_WAIT_MS, searching)) ?? [];
    await ack({ options: renderOptions(found.slice(0, MAX_OPTIONS)) });
  });

  app.view<ViewSubmitAction>(FORM, ({ ack, body, view }) =>
    handleSubmission(slack, chat, { user: body.user.id, view, ack }),
  );
}
