import type { Entry } from '../engine/changes.ts';
import type { RunHeader } from '../engine/header.ts';
import type { PinnedRun } from '../engine/plan.ts';
import type { Notification } from '../store/inbox.ts';
import { cardId, type NewMessage } from '../store/outbox.ts';
import { msg } from '../text/message.ts';
import { shorten } from '../text/shorten.ts';
import { translate } from '../text/translate.ts';
import { CARD_LIMITS } from '../views/card.ts';
import { summaryOf } from '../views/run/identity.ts';
import { ADMINS, copyOf, emailsOf, inEachLanguage, type Letter, toChannel, toPeople } from './addressing.ts';
import { type News, newsIn, touchesWait } from './news.ts';
import type { Runtime } from './options.ts';

const HOUR_MS = 3_600_000;

export type Follower = (update: PinnedRun & { entries: readonly Entry[] }) => Promise<void>;

/** Stores what is owed for a run's new entries. It never calls a chat service or a mail server. */
export function createFollower(runtime: Runtime): Follower {
  return async ({ entries, ...pinned }) => {
    const { header } = pinned.run;
    const news = newsIn(pinned, entries);
    const waitsOf = touchesWait(pinned, entries) ? header.id : undefined;
    const card = cardOf(header, news);
    const lists = await Promise.all(news.map((item) => messagesOf(runtime, pinned, item)));
    const notices = lists.flat();
    if (!card && !waitsOf && notices.length === 0) return;

    const create = !header.quiet || news.some(({ routine }) => !routine);
    await runtime.outbox.owe({ card: card && { message: card, create }, notices, waitsOf });
    runtime.wake(waitsOf || notices.length > 0 ? undefined : card?.service);
  };
}

/** Says that a message did not get to its channel: in the run's thread, else to its starter, else to the admins. */
export async function undelivered(
  runtime: Runtime,
  pinned: PinnedRun,
  { id, channel, hasThread }: { id: string; channel: string; hasThread: boolean },
): Promise<NewMessage[]> {
  const { header } = pinned.run;
  const news: News = {
    id: `${id}:undelivered`,
    subject: { kind: 'undelivered', channel },
    kind: 'failure',
    headline: msg('views.undelivered', { channel }),
  };
  if (hasThread) return inThread(header, news);
  const starter = await starterOf(runtime, header);
  const people = starter.length > 0 ? starter : await emailsOf(runtime, header.project, ADMINS);
  const letter = { ...letterOf(header, news), id: sharedId(header, channel) ?? news.id };
  return toPeople(runtime, letter, notificationOf(runtime, pinned, news), people);
}

/** A trigger may start a run every minute, so its runs of one hour share one report of a channel. */
function sharedId({ project, startedBy, startedAt }: RunHeader, channel: string): string | undefined {
  if (startedBy.kind !== 'trigger') return undefined;
  return `undelivered:${project}:${startedBy.id}:${channel}:${Math.floor(startedAt / HOUR_MS)}`;
}

function cardOf(header: RunHeader, news: News[]): NewMessage | undefined {
  const { channel, project, thread } = header;
  return (
    channel && {
      _id: cardId(thread.id),
      service: channel.service,
      project,
      run: thread.id,
      thread: thread.id,
      subject: { kind: 'card' },
      to: { kind: 'channel', channel: channel.id },
      urgent: news.some(({ urgent }) => urgent),
    }
  );
}

async function messagesOf(runtime: Runtime, pinned: PinnedRun, news: News): Promise<NewMessage[]> {
  const { header } = pinned.run;
  const letter = letterOf(header, news);
  const messages = inThread(header, news);
  const people = await peopleFor(runtime, header, news);
  if (people.length > 0) {
    // The thread names a person who started it, so a private message would only say it twice.
    const inChat = news.forStarter && header.channel && header.startedBy.kind === 'person' ? [] : people;
    messages.push(
      ...(await toPeople(runtime, letter, notificationOf(runtime, pinned, news), people, inChat)),
    );
  }
  for (const channel of news.to?.channels ?? []) {
    const copies = await toChannel(runtime, letter, channel, header.channel?.service);
    const miss = { id: `${news.id}:${channel}`, channel, hasThread: header.channel !== undefined };
    messages.push(...(copies.length > 0 ? copies : await undelivered(runtime, pinned, miss)));
  }
  return messages;
}

async function peopleFor(runtime: Runtime, header: RunHeader, news: News): Promise<string[]> {
  const { project, startedBy } = header;
  if (news.forStarter) {
    // A program reads its own runs. A trigger can't, and a thread that names nobody notifies nobody.
    return startedBy.kind === 'trigger' ? emailsOf(runtime, project, ADMINS) : starterOf(runtime, header);
  }
  const [named, barred] = await Promise.all([
    emailsOf(runtime, project, news.to),
    emailsOf(runtime, project, news.except),
  ]);
  return named.filter((person) => !barred.includes(person));
}

function starterOf(runtime: Runtime, { project, startedBy }: RunHeader): Promise<string[]> {
  return emailsOf(runtime, project, {
    roles: [],
    members: startedBy.kind === 'person' ? [startedBy.id] : [],
  });
}

function inThread(header: RunHeader, news: News): NewMessage[] {
  const to = { kind: 'thread', broadcast: news.broadcast === true } as const;
  return header.channel ? [copyOf(letterOf(header, news), header.channel.service, to)] : [];
}

function letterOf({ id: run, project, thread }: RunHeader, { id, subject, urgent = false }: News): Letter {
  return { id, project, run, thread: thread.id, subject, urgent };
}

function notificationOf(
  { clock, urlOf }: Runtime,
  pinned: PinnedRun,
  { kind, headline, when }: News,
): Pick<Notification, 'kind' | 'run' | 'words'> & Pick<News, 'when'> {
  const { thread, mode } = pinned.run.header;
  const words = inEachLanguage((locale) => {
    const isTyped = typeof headline === 'string';
    const text = isTyped ? shorten(headline, CARD_LIMITS.characters) : translate(headline, locale);
    const summary = summaryOf(pinned, text.replace(/\s+/g, ' '), { locale, now: clock(), urlOf });
    return isTyped ? { summary, text } : { summary };
  });
  return { kind, run: { ...thread, mode }, words, when };
}
