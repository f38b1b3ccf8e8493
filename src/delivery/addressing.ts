import type { ChatService } from '../core/address.ts';
import { digestOf } from '../core/digest.ts';
import type { People } from '../definition/schema/values.ts';
import type { Notification } from '../store/inbox.ts';
import type { Addressee, NewMessage } from '../store/outbox.ts';
import type { Outlet } from '../store/publishers.ts';
import { LOCALES, type Locale } from '../text/translate.ts';
import type { Moment } from './history.ts';
import { type Runtime, retirement } from './options.ts';

/** What all the copies of a message share. Their ids are made from its `id`. */
export type Letter = Pick<NewMessage, 'project' | 'run' | 'thread' | 'subject' | 'urgent'> & { id: string };

/** The time of a change, and its place in the journal, which orders those of one millisecond. */
export type When = Moment & { at: number };

export const ADMINS: People = { roles: ['admin'], members: [] };

const NAMED_SERVICE = /^(slack|teams|console):\s*(.+)$/i;

export function copyOf({ id, ...letter }: Letter, service: Outlet, to: Addressee): NewMessage {
  const address = to.kind === 'thread' ? [] : [service, to.kind === 'person' ? to.person : to.channel];
  return { ...letter, _id: [id, to.kind, ...address].join(':'), service, to };
}

export async function emailsOf({ directory }: Runtime, project: string, people?: People): Promise<string[]> {
  if (!people || people.roles.length + people.members.length === 0) return [];
  return (await directory.membersAmong(project, people)).map(({ email }) => email);
}

/**
 * `slack:#ops` names its service. A bare `#ops` is on the `home` service, or without one, on each.
 * The console is no home, as it has no channel but the project's own.
 */
export async function toChannel(
  runtime: Runtime,
  letter: Letter,
  written: string,
  home?: ChatService,
): Promise<NewMessage[]> {
  const [, named, channel = written] = NAMED_SERVICE.exec(written) ?? [];
  const wanted = named?.toLowerCase() ?? (home === 'console' ? undefined : home);
  const copies = (await runtime.outlets())
    .filter((service) => service !== 'mail' && (wanted === undefined || service === wanted))
    // The console's channels are projects, and nothing crosses projects.
    .filter((service) => service !== 'console' || channel === letter.project)
    .map((service) => copyOf(letter, service, { kind: 'channel', channel }));
  const tries = copies.map(({ _id }) => _id);
  return copies.map((copy) => ({ ...copy, tries }));
}

/** Puts it in these people's inboxes, and gives their e-mail and, for those `inChat`, their private messages. */
export async function toPeople(
  runtime: Runtime,
  letter: Letter,
  { when, ...notification }: Omit<Notification, 'source' | 'project'> & { when?: When },
  people: string[],
  inChat = people,
): Promise<NewMessage[]> {
  if (people.length === 0) return [];
  const { inbox, clock } = runtime;
  const { id: source, project } = letter;
  const { at, seq, index } = when ?? { at: clock(), seq: 0, index: 0 };
  const order = [seq, index].map((number) => number.toString(36).padStart(4, '0')).join('');
  const item = { ...notification, source, project, at, expiresAt: retirement(runtime, at) };
  const [outlets] = await Promise.all([
    runtime.outlets(),
    inbox.add(people.map((person) => ({ ...item, person, _id: order + digestOf(source, person) }))),
  ]);
  const byMail = outlets.includes('mail')
    ? await inbox.preferences.takingMail(people, notification.kind)
    : [];
  return outlets.flatMap((service) =>
    (service === 'mail' ? byMail : inChat).map((person) =>
      copyOf(letter, service, { kind: 'person', person }),
    ),
  );
}

export async function localeOfPerson(
  { inbox, locale }: Runtime,
  person: string | undefined,
): Promise<Locale> {
  return (person && (await inbox.preferences.get(person)).locale) || locale;
}

export function inEachLanguage<Value>(make: (locale: Locale) => Value): Record<Locale, Value> {
  return Object.fromEntries(LOCALES.map((locale) => [locale, make(locale)])) as Record<Locale, Value>;
}
