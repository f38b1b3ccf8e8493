import { onWire } from './chat-methods.ts';
import {
  type Channel,
  knownUser,
  type Message,
  needScope,
  SlackError,
  TEAM,
  type User,
  visibleChannel,
  type Workspace,
  writableChannel,
} from './workspace.ts';

export const scopeFamily = (channel: Channel) =>
  channel.user ? 'im' : channel.private ? 'groups' : 'channels';

const describeChannel = (channel: Channel) => ({
  id: channel.id,
  ...(channel.user ? { user: channel.user } : { name: channel.name, is_member: channel.botIsMember }),
  is_im: Boolean(channel.user),
  is_private: channel.private,
  is_archived: channel.archived,
  is_ext_shared: channel.shared,
});

export function directoryMethods(workspace: Workspace) {
  const describeUser = (user: User, withLocale = false) => ({
    id: user.id,
    team_id: user.team,
    name: user.name,
    real_name: user.name,
    deleted: Boolean(user.deleted),
    is_bot: Boolean(user.bot),
    is_restricted: Boolean(user.guest),
    is_ultra_restricted: user.guest === 'single-channel',
    is_stranger: user.stranger,
    locale: withLocale ? user.locale : undefined,
    profile: {
      real_name: user.name,
      display_name: user.name,
      email: (workspace.scopes.includes('users:read.email') && !user.stranger && user.email) || undefined,
    },
  });

  function readable(args: any): Message[] {
    const channel = visibleChannel(workspace, args.channel);
    needScope(workspace, `${scopeFamily(channel)}:history`);
    if (!channel.botIsMember) throw new SlackError('not_in_channel');
    return workspace.messages.filter((message) => message.channel === channel.id && !message.onlyFor);
  }

  function page(messages: Message[], args: any) {
    const [oldest, latest] = [Number(args.oldest ?? 0), Number(args.latest ?? Infinity)];
    const inRange = messages.filter(
      ({ ts }) =>
        (+ts > oldest && +ts < latest) || (args.inclusive === 'true' && [oldest, latest].includes(+ts)),
    );
    const start = Number(args.cursor ?? 0);
    const end = start + Math.min(Number(args.limit ?? 100), 999);
    const has_more = end < inRange.length;
    return {
      messages: inRange
        .slice(start, end)
        .map((each) => onWire(workspace, each, args.include_all_metadata === 'true')),
      has_more,
      response_metadata: { next_cursor: has_more ? String(end) : '' },
    };
  }

  return {
    'conversations.open': (args: any) => ({
      channel: { id: workspace.dmWith(knownUser(workspace, args.users).id).id },
    }),
    'conversations.join'(args: any) {
      const channel = writableChannel(workspace, args.channel, { membersOnly: false });
      if (channel.private || channel.user) throw new SlackError('method_not_supported_for_channel_type');
      if (!channel.botIsMember) workspace.announceJoin(channel);
      channel.botIsMember = true;
      return { channel: describeChannel(channel) };
    },
    'conversations.info'(args: any) {
      const channel = visibleChannel(workspace, args.channel);
      needScope(workspace, `${scopeFamily(channel)}:read`);
      return { channel: describeChannel(channel) };
    },
    'conversations.list'(args: any) {
      const types = (args.types ?? 'public_channel').split(',');
      if (types.includes('public_channel')) needScope(workspace, 'channels:read');
      if (types.includes('private_channel')) needScope(workspace, 'groups:read');
      const listed = [...workspace.channels.values()]
        .filter((each) => !each.user && !(each.archived && args.exclude_archived === 'true'))
        .filter((each) =>
          each.private
            ? each.botIsMember && types.includes('private_channel')
            : types.includes('public_channel'),
        );
      const start = Number(args.cursor ?? 0);
      const end = start + Math.min(Number(args.limit ?? 100), 999);
      return {
        channels: listed.slice(start, end).map(describeChannel),
        response_metadata: { next_cursor: end < listed.length ? String(end) : '' },
      };
    },
    'conversations.history': (args: any) =>
      page(
        readable(args)
          .filter((each) => !each.thread_ts || each.reply_broadcast)
          .reverse(),
        args,
      ),
    'conversations.replies'(args: any) {
      const thread = readable(args).filter((each) => each.ts === args.ts || each.thread_ts === args.ts);
      if (thread.length === 0) throw new SlackError('thread_not_found');
      return page(thread, args);
    },
    'users.info': (args: any) => ({
      user: describeUser(knownUser(workspace, args.user), args.include_locale === 'true'),
    }),
    'users.lookupByEmail'(args: any) {
      const user = [...workspace.users.values()].find(
        (each) =>
          each.team === TEAM && !each.deleted && each.email?.toLowerCase() === args.email.toLowerCase(),
      );
      if (!user) throw new SlackError('users_not_found');
      return { user: describeUser(user) };
    },
  };
}
