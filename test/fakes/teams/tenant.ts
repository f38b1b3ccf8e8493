import type { Clock } from '../../../src/core/clock.ts';

export const APP_ID = '11111111-1111-4111-8111-111111111111';
export const APP_PASSWORD = 'fake-password';
export const TENANT = '22222222-2222-4222-8222-222222222222';
export const BOT = { id: `28:${APP_ID}`, name: 'Runbook' };
/** As in Teams, the team has the id of its General channel. */
export const TEAM = {
  id: '19:general@thread.tacv2',
  name: 'Platform',
  aadGroupId: '33333333-3333-4333-8333-333333333333',
};
export const CARD = 'application/vnd.microsoft.card.adaptive';

export type Conversation = {
  id: string;
  type: 'channel' | 'groupChat' | 'personal';
  name?: string;
  /** Everyone, if left out. */
  members?: { id: string }[];
  installed: boolean;
  blocked?: boolean;
};
export type User = {
  id: string;
  name: string;
  tenant: string;
  aadObjectId?: string;
  email?: string | null;
  userPrincipalName?: string;
  locale: string;
  role: 'user' | 'guest' | 'anonymous';
};
export type Message = {
  id: string;
  conversation: string;
  /** The id of the thread's first message, if this is a reply. */
  thread?: string;
  from: string;
  text?: string;
  textFormat?: string;
  /** What a notification shows of a card. */
  summary?: string;
  card?: any;
  /** The ids of those notified when it was posted. An edit notifies nobody. */
  pinged: string[];
  edits: number;
};

/** An error from the connector. With `breaches` it is the product's fault, and counts as a violation. */
export class TeamsError extends Error {
  readonly status: number;
  readonly breaches: string[];
  constructor(status: number, code: string, ...breaches: string[]) {
    super(code);
    this.status = status;
    this.breaches = breaches;
  }
}

export function createTenant(clock: Clock) {
  let serial = 1_700_000_000_000;
  const nextId = () => String(++serial);
  const messages = new Map<string, Message>();
  const conversations = new Map<string, Conversation>();
  return {
    id: TENANT,
    clock,
    url: '',
    violations: [] as string[],
    users: [] as User[],
    conversations,
    messages,
    nextId,
    addConversation(conversation: Conversation) {
      conversations.set(conversation.id, conversation);
      return conversation;
    },
    add(content: Omit<Message, 'id' | 'edits'>): Message {
      const message = { ...content, id: nextId(), edits: 0 };
      messages.set(message.id, message);
      return message;
    },
    copies: (keep: (message: Message) => boolean) => structuredClone([...messages.values()].filter(keep)),
  };
}

export type Tenant = ReturnType<typeof createTenant>;

export const isUser = (user: User, id: unknown) => Boolean(id) && (id === user.id || id === user.aadObjectId);
export const personalChatId = (user: User) => `a:${user.id.slice(3)}`;
