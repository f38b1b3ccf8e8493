import type { Channel } from '../core/address.ts';
import type { Notification } from '../store/inbox.ts';
import type { NewMessage } from '../store/outbox.ts';
import type { Locale } from '../text/translate.ts';
import type { Card } from '../views/card.ts';
import { fitCard } from '../views/fit.ts';
import { plainText } from '../views/mail/plain.ts';
import { ADMINS, copyOf, emailsOf, inEachLanguage, type Letter, toChannel, toPeople } from './addressing.ts';
import { type Runtime, retirement } from './options.ts';

/** A message that is not about a run. */
export interface Announcement {
  /** Unique in the project. Announcing again under it updates every copy, and reaches any new addressee. */
  key: string;
  project: string;
  /** If a channel can't be reached, the project's admins get it instead. */
  to: {
    channel?: Channel;
    /** `#ops` on whichever service has it, or `slack:#ops`. */
    channelName?: string;
    /** E-mail addresses. Those who are not members of the project are left out. */
    people?: string[];
  };
  card: (locale: Locale) => Card;
  /** It goes ahead of routine messages. */
  needsPerson?: boolean;
}

export async function announce(runtime: Runtime, announcement: Announcement): Promise<void> {
  const { key, project, to, card, needsPerson: urgent = false } = announcement;
  const id = `announcement:${project}:${key}`;
  const letter: Letter = { id, project, urgent, run: id, thread: id, subject: { kind: 'announcement' } };
  const cards = inEachLanguage((locale) => fitCard(card(locale)));
  const words = wordsOf(cards);
  await runtime.announcements.put(id, cards, retirement(runtime));
  await runtime.inbox.reword(id, words);

  const people = await emailsOf(runtime, project, { roles: [], members: to.people ?? [] });
  const notices = await toPeople(runtime, letter, { kind: 'announcement', words }, people);
  if (to.channel)
    notices.push(copyOf(letter, to.channel.service, { kind: 'channel', channel: to.channel.id }));
  if (to.channelName) {
    const copies = await toChannel(runtime, letter, to.channelName);
    notices.push(...(copies.length > 0 ? copies : await toAdminsInstead(runtime, letter, to.channelName)));
  }
  await runtime.outbox.owe({ notices, copiesOf: id });
  runtime.wake();
}

export async function toAdminsInstead(
  runtime: Runtime,
  { project, run: id, urgent }: Pick<Letter, 'project' | 'run' | 'urgent'>,
  missed: string,
): Promise<NewMessage[]> {
  const [cards, admins] = await Promise.all([
    runtime.announcements.get(id),
    emailsOf(runtime, project, ADMINS),
  ]);
  const letter: Letter = {
    id,
    project,
    urgent,
    run: id,
    thread: id,
    subject: { kind: 'announcement', missed },
  };
  return cards ? toPeople(runtime, letter, { kind: 'announcement', words: wordsOf(cards) }, admins) : [];
}

function wordsOf(cards: Record<Locale, Card>): Notification['words'] {
  return inEachLanguage((locale) => ({ summary: cards[locale].summary, text: plainText(cards[locale]) }));
}
