import type { ChatService } from '../core/address.ts';
import type { People } from '../definition/schema/values.ts';
import type { Entry } from '../engine/changes.ts';
import type { RunHeader } from '../engine/header.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { type Addressee, cardId, type NewMessage } from '../store/outbox.ts';
import { type News, newsIn, touchesWait } from './news.ts';
import type { Runtime } from './options.ts';

export type Follower = (update: PinnedRun & { entries: readonly Entry[] }) => Promise<void>;

/** The publishers of this process. */
export interface LocalPublishers {
  services(): ChatService[];
  wake(service?: ChatService): void;
}

const NAMED_SERVICE = /^(slack|teams|console):\s*(.+)$/i;

/** Stores what chat is owed for a run's new entries, in one write. It never calls a chat service. */
export function createFollower(runtime: Runtime, local: LocalPublishers): Follower {
  return async ({ entries, ...pinned }) => {
    const { header } = pinned.run;
    const news = newsIn(pinned, entries);
    const waitsOf = touchesWait(pinned, entries) ? header.id : undefined;
    const card = cardOf(header, news);
    const lists = await Promise.all(news.map((item) => messagesOf(runtime, local, header, item)));
    const notices = lists.flat();
    if (!card && !waitsOf && notices.length === 0) return;

    const create = !header.quiet || news.some(({ routine }) => !routine);
    await runtime.outbox.owe({ card: card && { message: card, create }, notices, waitsOf });
    local.wake(waitsOf || notices.length > 0 ? undefined : card?.service);
  };
}

/** Tells a run's thread that a message for another channel did not get there. */
export function undelivered(header: RunHeader, id: string, channel: string): NewMessage[] {
  if (!header.channel) return [];
  const news: News = { id: `${id}:undelivered`, subject: { kind: 'undelivered', channel } };
  return [messageOf(header, news, header.channel.service, { kind: 'thread', broadcast: false })];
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

async function messagesOf(
  runtime: Runtime,
  local: LocalPublishers,
  header: RunHeader,
  news: News,
): Promise<NewMessage[]> {
  const { channel } = header;
  const broadcast = news.broadcast === true;
  const inThread = channel ? [messageOf(header, news, channel.service, { kind: 'thread', broadcast })] : [];
  const people = await peopleFor(runtime, header, news);
  const channels = news.to?.channels ?? [];
  if (people.length + channels.length === 0) return inThread;

  const services = [...new Set([...local.services(), ...(await runtime.publishers.services())])];
  const inPrivate = people.flatMap((person) =>
    services.map((service) => messageOf(header, news, service, { kind: 'person', person })),
  );
  return [
    ...inThread,
    ...inPrivate,
    ...channels.flatMap((written) => toChannel(header, news, written, services)),
  ];
}

async function peopleFor(
  { directory }: Runtime,
  { project, channel, startedBy }: RunHeader,
  news: News,
): Promise<string[]> {
  const among = async (people: People | undefined): Promise<string[]> => {
    if (!people || people.roles.length + people.members.length === 0) return [];
    return (await directory.membersAmong(project, people)).map(({ email }) => email);
  };
  const tellsStarter = news.orStarter && !channel && startedBy.kind === 'person';
  const to = tellsStarter ? { roles: [], members: [startedBy.id] } : news.to;
  const [named, barred] = await Promise.all([among(to), among(news.except)]);
  return named.filter((person) => !barred.includes(person));
}

/** `slack:#ops` names its service. A bare `#ops` is on the run's own, or without one, on each. */
function toChannel(header: RunHeader, news: News, written: string, services: ChatService[]): NewMessage[] {
  const [, named, channel = written] = NAMED_SERVICE.exec(written) ?? [];
  const wanted = named?.toLowerCase() ?? header.channel?.service;
  const matching = services.filter((service) => wanted === undefined || service === wanted);
  if (matching.length === 0) return undelivered(header, `${news.id}:${written}`, written);
  return matching.map((service) => messageOf(header, news, service, { kind: 'channel', channel }));
}

function messageOf(header: RunHeader, news: News, service: ChatService, to: Addressee): NewMessage {
  const address = to.kind === 'thread' ? [] : [service, to.kind === 'person' ? to.person : to.channel];
  return {
    _id: [news.id, to.kind, ...address].join(':'),
    service,
    project: header.project,
    run: header.id,
    thread: header.thread.id,
    subject: news.subject,
    to,
    urgent: news.urgent === true,
  };
}
