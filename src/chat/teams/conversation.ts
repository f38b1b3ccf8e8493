import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import { readSubmission } from '../../views/adaptive-card/index.ts';
import type { Reply, Speaker } from '../contract.ts';
import { notice } from '../replies/notice.ts';
import type { Incoming, Turn } from './activity.ts';
import { type Origin, openOrigin } from './origin.ts';
import type { Parts } from './parts.ts';
import type { People } from './people.ts';
import type { Replies } from './replies.ts';
import { asNotice, needsAnswer, type Visible } from './reply-cards.ts';
import { typedText } from './typed-text.ts';

/** What the presser's client shows them: a passing notice, or a card in place of the pressed one. */
export type Answer = { notice: string } | { card: JsonObject };

export interface Conversation {
  hear(activity: Incoming, turn: Turn): Promise<Reply>;
  answer(reply: Reply, turn: Turn): Promise<void>;
  /** `isLate` tells whether the invoke has been answered without waiting for this. */
  press(activity: Incoming, turn: Turn, isLate: () => boolean): Promise<Answer>;
}

const invoked = z.object({ action: z.object({ verb: z.literal('press'), data: z.unknown() }) });

/** Hands words and presses to `Chat`, and takes each reply to the one person whom it is for. */
export function createConversation(
  { settings, chat, locale, log }: Parts,
  people: People,
  replies: Replies,
): Conversation {
  async function ask(
    turn: Turn,
    { channel, thread }: Origin,
    act: (speaker: Speaker) => Promise<Reply>,
  ): Promise<Reply> {
    let email: string | undefined;
    try {
      email = await people.identify(turn.place, turn.from);
    } catch (err) {
      // Going on without an address would tell a member that they are a stranger.
      log.warn({ err }, 'Could not look up a person in Teams');
      return notice({ locale: turn.locale ?? locale }, msg('teams.lookupFailed'));
    }
    const { from: id, eventId } = turn;
    return act({
      id,
      email,
      locale: turn.locale,
      channel: { service: 'teams', id: channel },
      thread,
      eventId,
    });
  }

  return {
    hear: (activity, turn) => ask(turn, originOf(turn), (speaker) => chat.say(typedText(activity), speaker)),

    async answer(reply, turn) {
      if (reply.kind === 'none') return;
      const trouble = await replies.inPrivate(reply, turn, originOf(turn));
      if (trouble) await replies.inPublic(trouble, turn);
      else if (!turn.isPersonal && needsAnswer(reply)) await replies.inPublic(msg('teams.pointer'), turn);
    },

    async press({ value, replyToId }, turn, isLate) {
      const passing = (message: Message): Answer => ({ notice: translate(message, turn.locale ?? locale) });
      const submission = readSubmission(invoked.safeParse(value).data?.action.data);
      const sealed = submission?.origin;
      const origin =
        sealed === undefined ? originOf(turn) : openOrigin(sealed, turn.from, settings.appPassword);
      if (!submission || !origin) return passing(msg('teams.staleButton'));

      const reply = await ask(turn, origin, (speaker) =>
        chat.press(submission.press, submission.values, speaker),
      );
      if (reply.kind === 'none') return passing(msg('teams.done'));
      // Only a private reply has a sealed origin. Any other card is the publisher's, and may be everyone's.
      if (sealed && turn.isPersonal && replyToId && takesItsPlace(reply)) {
        return { card: await replies.inPlaceOf(replyToId, reply, turn, origin) };
      }
      const words = asNotice(reply);
      if (words && !isLate()) return { notice: words };
      const trouble = await replies.inPrivate(reply, turn, origin);
      return passing(trouble ?? msg(turn.isPersonal ? 'teams.answeredBelow' : 'teams.pointer'));
    },
  };
}

function originOf({ place, thread }: Turn): Origin {
  return { channel: place.id, thread };
}

function takesItsPlace(reply: Visible): boolean {
  if (reply.kind === 'form') return reply.form.fields.some(({ error }) => error);
  return reply.kind === 'card' && reply.replaces === true;
}
