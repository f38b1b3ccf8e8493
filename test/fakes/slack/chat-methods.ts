import { blockKitViolations } from './block-kit.ts';
import {
  BOT,
  knownUser,
  type Message,
  type ResponseUrl,
  SlackError,
  visibleChannel,
  type Workspace,
  writableChannel,
} from './workspace.ts';

const isOn = (flag: unknown) => [true, 'true', '1'].includes(flag as string);

/** The checked text, blocks and metadata of a call. */
function contentOf(workspace: Workspace, args: any, textLimit = 40_000) {
  const { text = '', blocks } = args;
  const problems = blocks ? blockKitViolations(blocks, 'message') : [];
  const code = problems[0]?.startsWith('msg_blocks_too_long') ? 'msg_blocks_too_long' : 'invalid_blocks';
  if (problems.length > 0) throw new SlackError(code, ...problems);
  if (!text && !blocks?.length) throw new SlackError('no_text', 'the message is empty');
  if (text.length > textLimit) throw new SlackError('msg_too_long', `text is over ${textLimit} characters`);

  // Slack accepts these, and the harm shows later.
  const { violations } = workspace;
  if (!text) violations.push('a message has no top-level text, which notifications show');
  if (isOn(args.link_names) || args.parse === 'full')
    violations.push('link_names and parse: full let text ping');
  const dropped =
    args.metadata && !(/^[\w-]+$/.test(args.metadata.event_type ?? '') && args.metadata.event_payload);
  if (dropped) violations.push(`Slack drops the metadata ${JSON.stringify(args.metadata)}`);
  return { text, ...(blocks && { blocks }), ...(args.metadata && !dropped && { metadata: args.metadata }) };
}

export function threadOf(workspace: Workspace, channel: string, ts: unknown): string | undefined {
  if (!ts) return undefined;
  if (typeof ts !== 'string' || !/^\d+\.\d{6}$/.test(ts)) {
    throw new SlackError('invalid_thread_ts', `thread_ts ${ts} is not a message's ts as a string`);
  }
  const parent = workspace.find(channel, ts);
  if (parent?.thread_ts) workspace.violations.push(`thread_ts ${ts} is a reply's, not its parent's`);
  // A reply to a message that is gone lands in the channel.
  return parent && (parent.thread_ts ?? parent.ts);
}

/** A message as the API and events carry it. */
export function onWire(workspace: Workspace, message: Message, withMetadata = true) {
  const { channel: _, onlyFor: __, edits: ___, metadata, ...fields } = message;
  const replies = workspace.messages.filter((each) => each.thread_ts === message.ts && !each.onlyFor).length;
  return {
    type: 'message',
    ...fields,
    ...(message.user === BOT.userId && { bot_id: BOT.botId }),
    ...(replies > 0 && { thread_ts: message.ts, reply_count: replies }),
    ...(metadata && { metadata: withMetadata ? metadata : { event_type: metadata.event_type } }),
  };
}

function sharedMessage(workspace: Workspace, channel: string, ts: string): Message {
  const message = workspace.find(visibleChannel(workspace, channel).id, ts);
  if (!message || message.onlyFor) throw new SlackError('message_not_found');
  return message;
}

export function chatMethods(workspace: Workspace) {
  function post(args: any, onlyFor?: string): Message {
    const content = contentOf(workspace, args);
    const membersOnly = !workspace.scopes.includes('chat:write.public');
    const { id: channel } = workspace.users.has(args.channel)
      ? workspace.dmWith(args.channel)
      : writableChannel(workspace, args.channel, { membersOnly });
    const thread_ts = threadOf(workspace, channel, args.thread_ts);
    const broadcast = isOn(args.reply_broadcast) && { reply_broadcast: true };
    return workspace.add({ ...content, ...broadcast, channel, thread_ts, user: BOT.userId, onlyFor });
  }

  return {
    'chat.postMessage'(args: any) {
      const message = post(args);
      return { channel: message.channel, ts: message.ts, message: onWire(workspace, message) };
    },
    'chat.postEphemeral': (args: any) => ({ message_ts: post(args, knownUser(workspace, args.user).id).ts }),
    'chat.update'(args: any) {
      const content = contentOf(workspace, args, 4000);
      if (args.parse !== 'none') workspace.violations.push("chat.update: parse must be 'none'");
      writableChannel(workspace, args.channel, { membersOnly: false });
      const message = sharedMessage(workspace, args.channel, args.ts);
      if (message.user !== BOT.userId) throw new SlackError('cant_update_message');
      Object.assign(message, { blocks: undefined }, content, { edits: message.edits + 1 });
      return { channel: message.channel, ts: message.ts, text: message.text };
    },
    'chat.delete'(args: any) {
      const message = sharedMessage(workspace, args.channel, args.ts);
      if (message.user !== BOT.userId) throw new SlackError('cant_delete_message');
      workspace.remove(message);
      return { channel: message.channel, ts: message.ts };
    },
    'blocks.validate'(args: any) {
      const problems = blockKitViolations(args.blocks, 'message');
      if (problems.length > 0) throw new SlackError('invalid_blocks', ...problems);
      return {};
    },
    'chat.getPermalink'(args: any) {
      const { channel, ts } = sharedMessage(workspace, args.channel, args.message_ts);
      return { channel, permalink: `${workspace.url}/archives/${channel}/p${ts.replace('.', '')}` };
    },
  };
}

/** Shows a command's ack or a post to a `response_url`. After a press it replaces the message unless told not to. */
export function respond(workspace: Workspace, to: Omit<ResponseUrl, 'at' | 'uses'>, body: any): void {
  const { source, channel, user } = to;
  if (source && body.delete_original) {
    workspace.remove(source);
    return;
  }
  const content = contentOf(workspace, body);
  if (source && body.replace_original !== false) {
    const original = workspace.find(channel, source.ts);
    if (!original) throw new SlackError('message_not_found');
    Object.assign(original, { blocks: undefined }, content, { edits: original.edits + 1 });
    return;
  }
  const onlyFor = body.response_type === 'in_channel' ? undefined : user;
  const thread_ts = threadOf(workspace, channel, body.thread_ts);
  workspace.add({ ...content, channel, thread_ts, user: BOT.userId, onlyFor });
}

export function useResponseUrl(workspace: Workspace, id: string, body: any): void {
  const target = workspace.responseUrls.get(id);
  if (!target) throw new SlackError('invalid_url', 'no such URL was given out');
  if (workspace.clock() - target.at > 30 * 60_000)
    throw new SlackError('expired_url', 'older than 30 minutes');
  if (++target.uses > 5) throw new SlackError('used_url', 'used more than 5 times');
  respond(workspace, target, body);
}
