import { setTimeout as wait } from 'node:timers/promises';
import type { JsonObject } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { adaptiveCard, adaptiveForm } from '../../views/adaptive-card/index.ts';
import type { Turn } from './activity.ts';
import type { Outgoing } from './connector.ts';
import { hasFault } from './faults.ts';
import { cardMessage, plainMessage } from './messages.ts';
import { type Origin, sealOrigin } from './origin.ts';
import type { Parts } from './parts.ts';
import type { People } from './people.ts';
import type { Places } from './places.ts';
import { fileCards, type Visible } from './reply-cards.ts';

const THROTTLED_TRIES = 3;
const MAX_WAIT_MS = 10_000;

export interface Replies {
  /** Sends a reply to the person's personal chat. If that fails, gives what to tell them instead. */
  inPrivate(reply: Visible, turn: Turn, origin: Origin): Promise<Message | undefined>;
  /** Puts a reply in the place of an earlier one in this personal chat, and gives the card. */
  inPlaceOf(id: string, reply: Visible, turn: Turn, origin: Origin): Promise<JsonObject>;
  /** Says one of our own fixed sentences where the person wrote. No reply can go this way. */
  inPublic(message: Message, turn: Turn): Promise<void>;
}

export function createReplies(
  { settings, connector, locale, log }: Parts,
  people: People,
  places: Places,
): Replies {
  async function draw(
    reply: Visible,
    turn: Turn,
    origin: Origin,
  ): Promise<{ card: JsonObject; message: Outgoing }> {
    const { blocks } = reply.kind === 'form' ? reply.form : reply.card;
    const teams = {
      people: await people.shownIn(blocks),
      origin: sealOrigin(origin, turn.from, settings.appPassword),
    };
    const options = { locale: turn.locale ?? locale, teams };
    const card =
      reply.kind === 'form' ? adaptiveForm(reply.form, options) : adaptiveCard(reply.card, options);
    return {
      card,
      message: cardMessage(card, reply.kind === 'form' ? reply.form.title : reply.card.summary),
    };
  }

  return {
    async inPrivate(reply, turn, origin) {
      const parts = reply.kind === 'file' ? fileCards(reply, turn.locale ?? locale) : [];
      try {
        const person = { id: turn.from, serviceUrl: turn.place.serviceUrl };
        const chat = turn.isPersonal ? turn.place : await patiently(() => places.chatWith(person));
        for (const each of [reply, ...parts.map((card) => ({ kind: 'card' as const, card }))]) {
          const { message } = await draw(each, turn, origin);
          await patiently(() => connector.send(chat, message));
        }
        return undefined;
      } catch (err) {
        if (hasFault(err, 'unreachable')) return msg('teams.install');
        log.warn({ err }, 'Could not send a private reply in Teams');
        return msg('teams.replyLost');
      }
    },
    async inPlaceOf(id, reply, turn, origin) {
      const { card, message } = await draw(reply, turn, origin);
      // The card in the invoke's response may last only as long as the client stays open.
      await patiently(() => connector.update(turn.place, { channel: turn.place.id, id }, message)).catch(
        (err: unknown) => log.warn({ err }, 'Could not replace a private reply in Teams'),
      );
      return card;
    },
    async inPublic(message, { place, thread, isPersonal, locale: theirs = locale }) {
      await patiently(() =>
        connector.send(place, plainMessage(message, isPersonal ? theirs : locale), thread),
      );
    },
  };
}

/** A throttled call had no effect, so it alone is safe to repeat. */
async function patiently<Result>(call: () => Promise<Result>, tries = THROTTLED_TRIES): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    if (tries === 1 || !hasFault(error, 'rate_limited')) throw error;
    await wait(Math.min(error.retryAfterMs ?? 1000, MAX_WAIT_MS));
    return patiently(call, tries - 1);
  }
}
