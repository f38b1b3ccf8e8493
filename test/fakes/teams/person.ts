import type { Ack, Inbound } from './inbound.ts';
import { pressing } from './pressing.ts';
import {
  BOT,
  type Conversation,
  type Message,
  personalChatId,
  TEAM,
  type Tenant,
  type User,
} from './tenant.ts';
import type { Forgery } from './tokens.ts';

/** A channel or a chat, or a message to reply under. */
type Where = { channel?: Conversation; thread?: Message; forgery?: Forgery };

const tagFor = ({ name }: { name: string }) => `<at>${name}</at>`;
const escapeHtml = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function createPerson(tenant: Tenant, inbound: Inbound, user: User, installed: boolean) {
  const chat = tenant.addConversation({
    id: personalChatId(user),
    type: 'personal',
    members: [user],
    installed,
  });

  async function say(text: string, { channel, thread: parent, forgery }: Where) {
    const conversation = channel ?? tenant.conversations.get(parent!.conversation)!;
    const inChannel = conversation.type === 'channel';
    const thread = inChannel ? (parent?.thread ?? parent?.id) : undefined;
    const mentioned = [BOT, ...tenant.users].filter((each) => text.includes(tagFor(each)));
    const pinged = mentioned.map(({ id }) => id);
    const { id } = tenant.add({ conversation: conversation.id, thread, from: user.id, text, pinged });
    if (!conversation.installed || (conversation !== chat && !mentioned.includes(BOT))) return undefined;
    const entities = mentioned.map(({ id, name }) => ({
      type: 'mention',
      text: tagFor({ name }),
      mentioned: { id, name },
    }));
    // Teams attaches an HTML copy of what was typed.
    const attachments = [{ contentType: 'text/html', content: `<p>${escapeHtml(text)}</p>` }];
    const fields = { type: 'message', id, text, textFormat: 'plain', entities, attachments };
    return inbound.deliver(
      user,
      { conversation, thread: inChannel ? (thread ?? id) : undefined },
      fields,
      forgery,
    );
  }

  async function setInstalled(conversation: Conversation, added: boolean) {
    conversation.installed = added;
    await inbound.deliver(
      user,
      { conversation },
      { type: 'installationUpdate', action: added ? 'add' : 'remove' },
    );
    const eventType = added ? 'teamMemberAdded' : 'teamMemberRemoved';
    return inbound.deliver(
      user,
      { conversation },
      {
        type: 'conversationUpdate',
        [added ? 'membersAdded' : 'membersRemoved']: [{ id: BOT.id }],
        channelData: conversation.type === 'channel' ? { eventType } : {},
      },
    );
  }

  function tellOf({ id, name }: Conversation, eventType: string) {
    const conversation = tenant.conversations.get(TEAM.id)!;
    const channelData = { eventType, channel: { id, name } };
    return inbound.deliver(user, { conversation }, { type: 'conversationUpdate', channelData });
  }

  return {
    ...user,
    /** The personal chat with the bot. Set `blocked` on it to block the bot. */
    chat,
    /** How to mention this person inside a text. */
    tag: tagFor(user),
    ...pressing(tenant, inbound, user),

    /** Says this as typed. Outside a personal chat the bot hears it only if it is mentioned. */
    say,
    /** Says `@Runbook text` in a channel or group chat, or under a message. */
    mention: (text: string, where: Where) => say(`${tagFor(BOT)} ${text}`, where),
    async dm(text: string, { forgery }: { forgery?: Forgery } = {}) {
      if (!chat.installed) throw new Error(`${user.name} has not installed the app.`);
      return say(text, { channel: chat, forgery });
    },
    /** Changes a message that the bot has heard. The edit comes with the id of that message. */
    edit({ activity: { id, entities } }: Ack, text: string) {
      const message = Object.assign(tenant.messages.get(id)!, { text });
      const conversation = tenant.conversations.get(message.conversation)!;
      const thread = conversation.type === 'channel' ? (message.thread ?? id) : undefined;
      const fields = { type: 'messageUpdate', id, text, entities, channelData: { eventType: 'editMessage' } };
      return inbound.deliver(user, { conversation, thread }, fields);
    },
    /** The bot's messages in the personal chat. */
    dms: () => tenant.copies((message) => message.conversation === chat.id && message.from === BOT.id),
    install: (conversation = chat) => setInstalled(conversation, true),
    uninstall: (conversation = chat) => setInstalled(conversation, false),
    /** Creates a channel, which the bot hears of in General. */
    async createChannel(name: string) {
      const channel = addChannel(tenant, name);
      await tellOf(channel, 'channelCreated');
      return channel;
    },
    renameChannel: (channel: Conversation, name: string) =>
      tellOf(Object.assign(channel, { name }), 'channelRenamed'),
  };
}

export const addChannel = (tenant: Tenant, name: string, traits: Partial<Conversation> = {}) =>
  tenant.addConversation({
    id: `19:${tenant.nextId()}@thread.tacv2`,
    type: 'channel',
    name,
    installed: true,
    ...traits,
  });
