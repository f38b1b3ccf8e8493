import { adaptiveCardViolations } from '../adaptive-card-rules.ts';
import type { Label } from '../slack/service.ts';
import { type Entry, findButton, reveal, submission } from './card-reading.ts';
import type { Ack, Inbound } from './inbound.ts';
import { CARD, type Message, type Tenant, type User } from './tenant.ts';

/** What a press brought: a card or a notice for the presser alone, or a link's address. */
export type Pressed = Partial<Ack> & { card?: any; notice?: string; url?: string };
type Entries = Record<string, Entry>;

export function pressing(tenant: Tenant, inbound: Inbound, user: User) {
  const notices: string[] = [];
  // A returned or unfolded card is this person's alone, until the bot next updates the message.
  const ownCopies = new Map<string, Message>();

  function sees(message: Message | undefined): Message {
    const now = message && tenant.messages.get(message.id);
    if (!now) throw new Error(`${user.name} sees no such message.`);
    const own = ownCopies.get(now.id);
    return structuredClone(own?.edits === now.edits ? own : now);
  }

  function show(message: Message, card: any): Pressed {
    const now = tenant.messages.get(message.id);
    if (now) ownCopies.set(now.id, { ...now, card });
    return { card };
  }

  function readResponse(message: Message, { type, value, statusCode }: any = {}): Pressed {
    if (type === CARD && statusCode === 200) {
      tenant.violations.push(
        ...adaptiveCardViolations(value).map((problem) => `a returned card: ${problem}`),
      );
      return show(message, value);
    }
    const isMessage = type === 'application/vnd.microsoft.activity.message' && statusCode === 200;
    const notice = isMessage ? value : type === 'application/vnd.microsoft.error' && value?.message;
    if (typeof notice === 'string') {
      notices.push(notice);
      return { notice };
    }
    if (user.tenant === tenant.id) tenant.violations.push(`Teams cannot show a response of type ${type}`);
    return {};
  }

  async function press(message: Message, label: Label, entries: Entries = {}): Promise<Pressed> {
    const { type, url, title } = findButton(message.card ?? {}, label);
    if (type === 'Action.OpenUrl') return { url };
    if (type === 'Action.ShowCard' || type === 'Action.ToggleVisibility')
      return show(message, reveal(message.card, label));
    const { verb, data } = submission(message.card, label, entries);
    const conversation = tenant.conversations.get(message.conversation)!;
    const thread = conversation.type === 'channel' ? (message.thread ?? message.id) : undefined;
    const send = (fields: object) =>
      inbound.deliver(user, { conversation, thread }, { replyToId: message.id, ...fields });
    if (type === 'Action.Submit') return send({ type: 'message', value: data });
    const value = { action: { type, title, verb, data }, trigger: 'manual' };
    const ack = await send({ type: 'invoke', name: 'adaptiveCard/action', value });
    return { ...ack, ...(ack.status === 200 && readResponse(message, ack.body)) };
  }

  return {
    /** The message as this person sees it now. */
    sees,
    /** Presses a button that this person sees now, after entering values by label. Open a sub-card by pressing too. */
    press: async (message: Message | undefined, label: Label, entries?: Entries) =>
      press(sees(message), label, entries),
    /** Presses a button in a copy read earlier, as on a phone that has not caught up. */
    pressStale: press,
    /** The messages and errors that presses answered with, which nobody else sees. */
    notices: () => [...notices],
  };
}
