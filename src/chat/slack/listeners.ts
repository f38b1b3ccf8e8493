import type { App, BlockAction, BlockElementAction, Context, ViewSubmitAction } from '@slack/bolt';
import type { AppMentionEvent, GenericMessageEvent, MessageEvent } from '@slack/types';
import { within } from '../../core/within.ts';
import { msg } from '../../text/message.ts';
import type { Chat, Speaker } from '../contract.ts';
import { type Acknowledge, acknowledgerIn } from './acknowledging.ts';
import type { SlackContext } from './context.ts';
import { openExchange, TRY_AGAIN, tell } from './exchange.ts';
import { ACTION } from './render/controls.ts';
import { FORM, placeOf } from './render/modal.ts';
import { abbreviated, MAX_OPTIONS, optionId, renderOptions } from './render/options.ts';
import type { Place, Request, Visit } from './request.ts';
import { serve } from './serve.ts';
import { handleSubmission } from './submission.ts';
import { typedText } from './typed-text.ts';

// Both a little short of Slack's 3 seconds and 30 minutes, which began before we heard.
const TRIGGER_LIFE_MS = 2500;
const RESPONSE_URL_LIFE_MS = 29 * 60_000;

type Said = Pick<AppMentionEvent, 'user' | 'bot_id' | 'channel' | 'thread_ts' | 'edited'> &
  Pick<GenericMessageEvent, 'text'>;

/** What people do: words, presses, searches, forms and the home tab. */
export function listenToPeople(app: App, slack: SlackContext, chat: Chat): void {
  const { clock, workspace } = slack;

  function hear(visit: Visit, sent: string, acknowledge: Acknowledge): Promise<void> {
    const read = async (): Promise<Request> => ({ text: typedText(sent, (await workspace.load()).botUser) });
    return serve(slack, chat, { visit, read, acknowledge });
  }

  async function hearMessage(said: Said, eventId: string, context: Context): Promise<void> {
    if (!said.user || said.bot_id) return;
    const visit = { user: said.user, eventId, place: { channel: said.channel, thread: said.thread_ts } };
    const acknowledge = acknowledgerIn(context);
    if (!said.edited) return hear(visit, said.text ?? '', acknowledge);
    // Mending a typo must not repeat a run, and nobody may be left to think that it gave an order.
    await acknowledge();
    await tell(slack, visit, msg('chat.edited'), (await openExchange(slack, chat, visit))?.locale);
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

  async function act(body: BlockAction, action: BlockElementAction, acknowledge: Acknowledge): Promise<void> {
    if (action.type === 'external_select' && action.selected_option?.value) {
      const [press, id] = [action.action_id.slice(ACTION.pick.length), action.selected_option.value];
      const read = async (speaker: Speaker): Promise<Request | undefined> => {
        const choice = await picked(id, speaker);
        return choice === undefined ? undefined : { press, values: { choice } };
      };
      await serve(slack, chat, { visit: pressed(body), read, acknowledge });
    } else if (action.type === 'button' && action.value) {
      const { request, thread }: { request: Request; thread?: string } = action.action_id.startsWith(
        ACTION.request,
      )
        ? JSON.parse(action.value)
        : { request: { press: action.value, values: {} } };
      await serve(slack, chat, { visit: pressed(body, thread), read: async () => request, acknowledge });
    }
  }

  // Any name, so that a second installation can call its command /runbook-staging.
  app.command(/./, ({ command, context }) => {
    const place = { channel: command.channel_id, response: responseTo(command.response_url) };
    const visit = triggered(command.user_id, command.trigger_id, place);
    return hear(visit, command.text, acknowledgerIn(context));
  });

  app.event('app_mention', ({ event, body, context }) => hearMessage(event, body.event_id, context));

  app.event('message', async ({ event, body, context }) => {
    const said = event.channel_type === 'im' && saidIn(event);
    if (said) await hearMessage(said, body.event_id, context);
  });

  app.event('app_home_opened', async ({ event: { tab, user, channel }, body, context }) => {
    await acknowledgerIn(context)();
    if (tab !== 'home') return;
    // Before their first direct message there may be no channel. Slack takes a user's id for it.
    const visit = { user, eventId: body.event_id, place: { channel: channel || user, home: true } };
    const exchange = await openExchange(slack, chat, visit);
    await (exchange ? exchange.showHome() : tell(slack, visit, TRY_AGAIN));
  });

  app.action<BlockAction>({ type: 'block_actions' }, ({ body, action, context }) =>
    act(body, action, acknowledgerIn(context)),
  );

  app.options(/./, async ({ ack, body }) => {
    const { user, value, channel } = body;
    const place = body.view ? placeOf(body.view) : { channel: channel?.id ?? user.id };
    const searching = openExchange(slack, chat, { user: user.id, eventId: `search:${clock()}`, place }).then(
      (exchange) => exchange && chat.search(value, exchange.speaker),
    );
    const found = (await within(slack.answerWithinMs, searching)) ?? [];
    await ack({ options: renderOptions(found.slice(0, MAX_OPTIONS)) });
  });

  app.view<ViewSubmitAction>(FORM, ({ ack, body, view }) =>
    handleSubmission(slack, chat, { user: body.user.id, view, ack }),
  );
}

/** A new message, or one whose author changed its words. A link's preview changes a message too. */
function saidIn(event: MessageEvent): Said | undefined {
  if (event.subtype !== 'message_changed') return event.subtype ? undefined : event;
  const { channel, message: now, previous_message: before } = event;
  const isEdit = !now.subtype && !before.subtype && now.edited && now.text !== before.text;
  return isEdit ? { ...now, channel } : undefined;
}
