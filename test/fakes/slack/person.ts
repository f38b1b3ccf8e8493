import { respond } from './chat-methods.ts';
import type { Forgery, Inbound } from './inbound.ts';
import { interactions, newResponseUrl, newTrigger } from './interactions.ts';
import {
  APP,
  BOT,
  type Channel,
  errorOf,
  type Message,
  TEAM,
  type User,
  type Workspace,
} from './workspace.ts';

/** Typed text as Slack passes it on: entities, and addresses and hosts wrapped as links. `<@U…>` and `<#C…>` stay. */
const asSent = (typed: string) =>
  typed.replace(
    /<[@#][A-Z]\w+(?:\|[^>]*)?>|https?:\/\/[^\s<>"”]+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:[\w-]+\.)+(?:com|net|org)\b|[&<>]/g,
    (part) => {
      if (part.length === 1) return { '&': '&amp;', '<': '&lt;', '>': '&gt;' }[part]!;
      if (part.startsWith('<')) return part;
      if (/^https?:/.test(part)) return `<${part.replaceAll('&', '&amp;')}>`;
      return `<${part.includes('@') ? 'mailto:' : 'http://'}${part}|${part}>`;
    },
  );

export function createPerson(workspace: Workspace, inbound: Inbound, user: User) {
  const dmChannel = workspace.dmWith(user.id);

  async function say(scope: string, event: object, text: string, channel: Channel, thread?: Message) {
    const thread_ts = thread && (thread.thread_ts ?? thread.ts);
    const said = { channel: channel.id, user: user.id, text: asSent(text), thread_ts };
    const { ts } = workspace.add(said);
    if (!channel.botIsMember) return undefined;
    return inbound.emit(scope, {
      ...event,
      ...said,
      ts,
      event_ts: ts,
      team: user.team,
      user_team: user.team,
    });
  }

  return {
    id: user.id,
    name: user.name,
    email: user.email,
    dmChannel,
    ...interactions(workspace, inbound, user),

    /** Types a slash command. It takes no thread, as Slack runs none there. */
    async command(line: string, channel: Channel = dmChannel, forgery?: Forgery) {
      const [, command, text = ''] = /^(\/\S+)\s*(.*)$/s.exec(line) ?? [];
      if (!command) throw new Error(`"${line}" is not a slash command.`);
      if ('ts' in channel) throw new Error('Slash commands do not run in threads: mention the bot.');
      if (!workspace.scopes.includes('commands')) throw new Error('The app lacks the scope commands.');
      const payload = {
        command,
        text: asSent(text),
        api_app_id: APP,
        team_id: TEAM,
        channel_id: channel.id,
        channel_name: channel.user ? 'directmessage' : channel.name,
        user_id: user.id,
        user_name: user.name,
        trigger_id: newTrigger(workspace, user.id),
        response_url: newResponseUrl(workspace, user.id, channel.id),
      };
      const ack = await inbound.deliver('slash_commands', payload, 0, forgery);
      if (ack.status === 200 && (ack.body?.text || ack.body?.blocks)) {
        errorOf(workspace, command, () =>
          respond(workspace, { user: user.id, channel: channel.id }, ack.body),
        );
      }
      return ack;
    },
    /** Says `@Runbook text` in a channel or under a message. The bot hears it only where it is a member. */
    mention(text: string, { channel, thread }: { channel?: Channel; thread?: Message }) {
      const place = channel ?? workspace.channels.get(thread!.channel)!;
      return say('app_mentions:read', { type: 'app_mention' }, `<@${BOT.userId}> ${text}`, place, thread);
    },
    dm: (text: string, { thread }: { thread?: Message } = {}) =>
      say('im:history', { type: 'message', channel_type: 'im' }, text, dmChannel, thread),
    openHome: () =>
      inbound.emit(null, { type: 'app_home_opened', user: user.id, channel: dmChannel.id, tab: 'home' }),
    /** Creates a public channel, which the bot hears of but is not in. */
    async createChannel(name: string) {
      const channel = workspace.addChannel(name, { botIsMember: false });
      const event = { type: 'channel_created', channel: { id: channel.id, name, creator: user.id } };
      await inbound.emit('channels:read', event);
      return channel;
    },
    /** The event names nobody. The line that Slack leaves in the channel does. */
    renameChannel(channel: Channel, name: string) {
      channel.name = name;
      workspace.add({ channel: channel.id, user: user.id, text: 'renamed', subtype: 'channel_name', name });
      const [scope, type] = channel.private
        ? ['groups:read', 'group_rename']
        : ['channels:read', 'channel_rename'];
      return inbound.emit(scope, { type, channel: { id: channel.id, name } });
    },
    inviteBot(channel: Channel) {
      channel.botIsMember = true;
      return inbound.botJoined(channel, user.id);
    },
    /** What only this person sees: ephemeral messages, `response_url` posts and the bodies of acks. */
    ephemerals: () => structuredClone(workspace.messages.filter((message) => message.onlyFor === user.id)),
    /** The bot's direct messages to this person, replies included. */
    dms: () =>
      structuredClone(
        workspace.messages.filter(
          (each) => each.channel === dmChannel.id && each.user === BOT.userId && !each.onlyFor,
        ),
      ),
  };
}
