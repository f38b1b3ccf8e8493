import { adaptiveCardViolations, mentionViolations } from '../adaptive-card-rules.ts';
import { type Limit, rateWindows } from '../slack/service.ts';
import { BOT, CARD, type Conversation, isUser, type Message, TeamsError, type Tenant } from './tenant.ts';

const PER_CONVERSATION: Limit[] = [
  [7, 1],
  [8, 2],
  [60, 30],
  [1800, 3600],
];
const PER_TENANT: Limit[] = [[50, 1]];

export class Throttled extends TeamsError {
  retryAfter = 1;
}

/** The conversation and thread that an id names, if the bot is in it. */
export function locate(tenant: Tenant, id: string): { conversation: Conversation; thread?: string } {
  const [base = '', thread] = String(id).split(';messageid=');
  const conversation = tenant.conversations.get(base);
  if (!conversation) throw new TeamsError(404, 'ConversationNotFound');
  if (thread && conversation.type !== 'channel')
    throw new TeamsError(400, 'BadArgument', 'a chat has no threads');
  if (!conversation.installed) throw new TeamsError(403, 'BotNotInConversationRoster');
  return { conversation, thread };
}

export function posting(tenant: Tenant, rateLimits: boolean) {
  const secondsToWait = rateWindows(tenant.clock);

  function admit(id: string) {
    const place = locate(tenant, id);
    if (place.conversation.blocked) throw new TeamsError(403, 'MessageWritesBlocked');
    const retryAfter =
      rateLimits &&
      (secondsToWait(place.conversation.id, PER_CONVERSATION) || secondsToWait('tenant', PER_TENANT));
    if (retryAfter)
      throw Object.assign(new Throttled(429, 'Throttled', `too many writes to ${id}`), { retryAfter });
    return place;
  }

  function contentOf(activity: any) {
    const { text, textFormat, summary, attachments = [], entities = [] } = activity;
    if (JSON.stringify(activity).length * 2 > 100_000) {
      throw new TeamsError(413, 'MessageSizeTooBig', 'the message is larger than 100 KB as UTF-16');
    }
    const card = attachments[0]?.content;
    const mentions = [...entities, ...(card?.msteams?.entities ?? [])].filter(
      (each) => each.type === 'mention',
    );
    const mentioned = mentions.map((mention) =>
      tenant.users.find((user) => isUser(user, mention.mentioned?.id)),
    );
    const problems = [
      activity.type !== 'message' && `an activity of type ${activity.type} cannot be posted`,
      !text && !card && 'the message is empty',
      Boolean(card) && (Boolean(text) || attachments.length > 1) && 'Teams splits this into several messages',
      Boolean(card) && attachments[0].contentType !== CARD && 'the attachment is not an Adaptive Card',
      mentioned.includes(undefined) && 'a mention names nobody',
      ...(card ? adaptiveCardViolations(card) : []),
      ...(textFormat === 'plain' && mentions.length === 0 ? [] : mentionViolations(text ?? '', entities)),
    ].filter((each) => each !== false);
    if (problems.length > 0) throw new TeamsError(400, 'BadSyntax', ...problems);
    return { text, textFormat, summary, card, pinged: [...new Set(mentioned.map((user) => user!.id))] };
  }

  function ownMessage(conversationId: string, id: string): Message {
    const { conversation } = admit(conversationId);
    if (!/^\d+$/.test(id))
      throw new TeamsError(404, 'ActivityNotFoundInConversation', `${id} is no activity id`);
    const message = tenant.messages.get(id);
    if (message?.conversation !== conversation.id)
      throw new TeamsError(404, 'ActivityNotFoundInConversation');
    if (message.from !== BOT.id)
      throw new TeamsError(403, 'NotEnoughPermissions', "it is not the bot's message");
    return message;
  }

  return {
    send(conversationId: string, activity: any): { id?: string } {
      const { conversation, thread } = admit(conversationId);
      if (activity.type === 'typing') return {};
      if (thread && !tenant.messages.has(thread)) throw new TeamsError(404, 'ConversationNotFound');
      return {
        id: tenant.add({ ...contentOf(activity), conversation: conversation.id, thread, from: BOT.id }).id,
      };
    },
    update(conversationId: string, id: string, activity: any) {
      const message = ownMessage(conversationId, id);
      Object.assign(message, contentOf(activity), { pinged: message.pinged, edits: message.edits + 1 });
      return { id };
    },
    remove(conversationId: string, id: string) {
      tenant.messages.delete(ownMessage(conversationId, id).id);
      return {};
    },
  };
}
