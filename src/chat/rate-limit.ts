import { createAllowance, type Rate } from '../core/allowance.ts';
import { msg } from '../text/message.ts';
import type { Chat, Reply, Speaker } from './contract.ts';
import type { ChatOptions } from './index.ts';
import { notice } from './replies/notice.ts';

/** Far above what fingers can do: it is for a script or a loop that speaks as a person. */
export const PER_PERSON: Rate = { perSecond: 5, burst: 200 };

/** Limits each person's commands and presses, and their searches apart, so that typing never costs a press. */
export function limitChat(
  chat: Chat,
  { clock, locale, urlOf }: Pick<ChatOptions, 'clock' | 'locale' | 'urlOf'>,
): Chat {
  const [acts, searches] = [createAllowance(PER_PERSON, clock), createAllowance(PER_PERSON, clock)];
  const keyOf = ({ email, id }: Speaker): string => email ?? id;

  function refusalFor(speaker: Speaker): Reply | undefined {
    const seconds = acts.take(keyOf(speaker));
    if (seconds === 0) return undefined;
    const view = { urlOf, locale: speaker.locale ?? locale, now: clock() };
    return notice(view, msg('api.tooManyRequests', { limit: PER_PERSON.perSecond, seconds }), 'attention');
  }

  return {
    ...chat,
    say: async (text, speaker) => refusalFor(speaker) ?? chat.say(text, speaker),
    press: async (press, values, speaker) => refusalFor(speaker) ?? chat.press(press, values, speaker),
    search: async (query, speaker) => (searches.take(keyOf(speaker)) > 0 ? [] : chat.search(query, speaker)),
  };
}
