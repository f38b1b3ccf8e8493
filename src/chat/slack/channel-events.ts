import type { App } from '@slack/bolt';
import type { ChannelEvent, ChannelFacts } from '../../core/channel-event.ts';
import type { Chat } from '../contract.ts';
import { errorCode, noneOn } from './api.ts';
import type { SlackContext } from './context.ts';

const RENAMINGS = ['channel_name', 'group_name'];
const RECENT_MESSAGES = 15;

/** Slack tells of a private channel only once the bot is in it. */
export function listenToChannels(app: App, { workspace }: SlackContext, chat: Chat): void {
  const note = (
    eventId: string,
    id: string,
    rest: Omit<ChannelEvent, 'eventId' | 'channel'>,
  ): Promise<void> => chat.noteChannel({ eventId, channel: { service: 'slack', id }, ...rest });

  app.event('channel_created', ({ event: { channel }, body }) =>
    note(body.event_id, channel.id, { kind: 'created', name: channel.name, by: channel.creator }),
  );
  for (const type of ['channel_rename', 'group_rename'] as const) {
    app.event(type, ({ event: { channel }, body }) =>
      note(body.event_id, channel.id, { kind: 'renamed', name: channel.name }),
    );
  }
  app.event('member_joined_channel', async ({ event: { user, channel, inviter }, body }) => {
    const botUser = body.authorizations?.[0]?.user_id ?? (await workspace.load()).botUser;
    if (user === botUser) await note(body.event_id, channel, { kind: 'joined', by: inviter || undefined });
  });
}

export async function describeChannel(
  slack: SlackContext,
  event: ChannelEvent,
): Promise<ChannelFacts | undefined> {
  const { web, people } = slack;
  const channel = event.channel.id;
  const name =
    event.name ??
    (await web.conversations.info({ channel }).catch(noneOn('channel_not_found')))?.channel?.name;
  if (name === undefined) return undefined;
  const by = event.kind === 'renamed' ? await renamer(slack, channel, name) : event.by;
  if (by === undefined) return { name, ids: [] };
  const { email } = await people.identify(by);
  const app = email
    ? undefined
    : (await web.users.info({ user: by }).catch(noneOn('user_not_found')))?.user?.profile;
  return { name, email, ids: [by, app?.bot_id, app?.api_app_id].flatMap((id) => id || []) };
}

/** The event names nobody, but Slack leaves a line in the channel, which the bot can read if it is there. */
async function renamer({ web }: SlackContext, channel: string, name: string): Promise<string | undefined> {
  try {
    const { messages = [] } = await web.conversations.history({ channel, limit: RECENT_MESSAGES });
    const line = messages.find(({ subtype = '' }) => RENAMINGS.includes(subtype));
    return line && 'name' in line && line.name === name ? line.user : undefined;
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}
