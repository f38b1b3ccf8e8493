import type { Clock } from '../../../src/core/clock.ts';

export const TEAM = 'T0FAKE';
export const APP = 'A0FAKE';
export const BOT = { userId: 'U0BOT', botId: 'B0BOT' };
export const SECRETS = {
  botToken: 'xoxb-fake',
  appToken: 'xapp-1-fake',
  signingSecret: 'fake-signing-secret',
};

export type Channel = {
  id: string;
  name: string;
  private: boolean;
  archived: boolean;
  shared: boolean;
  botIsMember: boolean;
  /** The person, if this is a direct conversation with the bot. */
  user?: string;
};
export type User = {
  id: string;
  name: string;
  /** `null` for a person whose address Slack doesn't give. */
  email: string | null;
  locale: string;
  team: string;
  guest?: 'multi-channel' | 'single-channel';
  stranger?: boolean;
  deleted?: boolean;
  bot?: boolean;
};
export type Message = {
  channel: string;
  ts: string;
  user: string;
  text: string;
  blocks?: any[];
  thread_ts?: string;
  reply_broadcast?: boolean;
  /** Of a line that Slack writes itself, such as `channel_name` with the new `name`. */
  subtype?: string;
  name?: string;
  metadata?: { event_type: string; event_payload: any };
  /** The one person who sees it, if it is ephemeral. */
  onlyFor?: string;
  edits: number;
};
export type View = { id: string; hash: string; type: 'modal' | 'home'; blocks: any[]; [field: string]: any };
export type File = {
  id: string;
  name: string;
  length: number;
  title?: string;
  content?: string;
  completed?: boolean;
  channel?: string;
  thread_ts?: string;
};
export type ResponseUrl = { user: string; channel: string; source?: Message; at: number; uses: number };

/** An `ok: false` answer. With `breaches` it is the product's fault, and counts as a violation. */
export class SlackError extends Error {
  readonly breaches: string[];
  constructor(code: string, ...breaches: string[]) {
    super(code);
    this.breaches = breaches;
  }
}

export function createWorkspace(clock: Clock, scopes: string[], triggerLifeMs: number) {
  let serial = 0;
  const nextId = (prefix: string) => `${prefix}${String(++serial).padStart(8, '0')}`;
  let lastMicros = 0;
  function nextTs() {
    lastMicros = Math.max(lastMicros + 1, Math.floor(clock()) * 1000);
    return `${Math.floor(lastMicros / 1e6)}.${String(lastMicros % 1e6).padStart(6, '0')}`;
  }
  const channels = new Map<string, Channel>();
  const messages: Message[] = [];
  const stacks = new Map<string, View[]>();

  function addChannel(name: string, traits: Partial<Channel> = {}): Channel {
    const usual = { private: false, archived: false, shared: false, botIsMember: true };
    const channel = { id: nextId(traits.user ? 'D' : 'C'), name, ...usual, ...traits };
    channels.set(channel.id, channel);
    return channel;
  }

  return {
    clock,
    scopes,
    triggerLifeMs,
    url: '',
    announceJoin: (_channel: Channel): unknown => undefined,
    violations: [] as string[],
    channels,
    messages,
    stacks,
    users: new Map<string, User>(),
    homes: new Map<string, View>(),
    files: new Map<string, File>(),
    triggers: new Map<string, { user: string; at: number; used?: boolean }>(),
    responseUrls: new Map<string, ResponseUrl>(),
    nextId,
    nextTs,
    addChannel,
    dmWith: (user: string) =>
      [...channels.values()].find((channel) => channel.user === user) ?? addChannel(user, { user }),
    /** A person's open modals, the visible one last. */
    stackOf: (user: string) => stacks.get(user) ?? stacks.set(user, []).get(user)!,
    find: (channel: string, ts: string) =>
      messages.find((each) => each.channel === channel && each.ts === ts),
    add(content: Omit<Message, 'ts' | 'edits'>): Message {
      const message = { ...content, ts: nextTs(), edits: 0 };
      messages.push(message);
      return message;
    },
    remove(message: Pick<Message, 'ts'>) {
      const index = messages.findIndex((each) => each.ts === message.ts);
      if (index >= 0) messages.splice(index, 1);
    },
  };
}

export type Workspace = ReturnType<typeof createWorkspace>;

export function needScope(workspace: Workspace, scope: string): void {
  if (!workspace.scopes.includes(scope)) throw new SlackError('missing_scope', `needs the scope ${scope}`);
}

/** The channel, if the bot may know that it exists. */
export function visibleChannel(workspace: Workspace, id: string): Channel {
  const channel = workspace.channels.get(id);
  if (!channel || (channel.private && !channel.botIsMember)) throw new SlackError('channel_not_found');
  return channel;
}

export function writableChannel(workspace: Workspace, id: string, { membersOnly = true } = {}): Channel {
  const channel = visibleChannel(workspace, id);
  if (channel.archived) throw new SlackError('is_archived');
  if (membersOnly && !channel.botIsMember) throw new SlackError('not_in_channel');
  return channel;
}

export function knownUser(workspace: Workspace, id: string): User {
  const user = workspace.users.get(id);
  if (!user) throw new SlackError('user_not_found');
  return user;
}

/** Runs `act`, and answers with the code of the error that Slack would give, if any. */
export function errorOf(workspace: Workspace, where: string, act: () => void): string | undefined {
  try {
    act();
    return undefined;
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    workspace.violations.push(...error.breaches.map((breach) => `${where}: ${breach} (${error.message})`));
    return error.message;
  }
}
