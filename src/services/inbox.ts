import { Refusal } from '../core/refusal.ts';
import type { InboxItem, InboxScope } from '../store/inbox.ts';
import { NOTIFICATION_KINDS, type PreferenceChange, type Preferences } from '../store/inbox-preferences.ts';
import { msg } from '../text/message.ts';
import { attempting, commit } from './audited.ts';
import { type Caller, type Context, type Page, pageOf } from './context.ts';
import { cursorAt, positionOf } from './cursor.ts';
import { runUrl } from './links.ts';
import { createProjects } from './projects.ts';

export { type InboxItem, NOTIFICATION_KINDS };

interface InboxQuery {
  limit: number;
  cursor?: string;
  unread?: boolean;
}

/** A person's own notifications, from the projects in which they have a role now. A token sees its project's. */
export interface Inbox {
  /** Newest first. */
  list(caller: Caller, query: InboxQuery): Promise<Page<InboxItem> & { unread: number }>;
  /** These, or all of them. Gives the number still unread. */
  markRead(caller: Caller, ids?: string[]): Promise<number>;
  preferences(caller: Caller): Promise<Preferences>;
  setPreferences(caller: Caller, change: PreferenceChange): Promise<Preferences>;
}

export function createInbox(context: Context): Inbox {
  const { inbox, clock } = context;
  const projects = createProjects(context);

  async function scopeOf(caller: Caller): Promise<InboxScope> {
    await attempting(context, caller, { action: 'read', target: 'inbox' }, async () => {
      if (caller.actor.kind !== 'person') throw new Refusal('forbidden', msg('inbox.peopleOnly'));
    });
    const names = (await projects.list(caller)).map(({ name }) => name);
    return { person: caller.actor.id, projects: names, now: clock() };
  }

  return {
    async list(caller, { limit, cursor, unread: onlyUnread }) {
      const scope = await scopeOf(caller);
      const position = cursor ? positionOf(cursor) : undefined;
      const after = position && { at: position.at, _id: position.id };
      const [found, unread] = await Promise.all([
        inbox.list(scope, { limit: limit + 1, after, unread: onlyUnread }),
        inbox.countUnread(scope),
      ]);
      return { ...pageOf(found, limit, ({ at, _id }) => cursorAt(at, _id)), unread };
    },

    async markRead(caller, ids) {
      const scope = await scopeOf(caller);
      await inbox.markRead(scope, ids);
      return inbox.countUnread(scope);
    },

    preferences: async (caller) => inbox.preferences.get((await scopeOf(caller)).person),

    async setPreferences(caller, change) {
      const { person, projects: names } = await scopeOf(caller);
      const done = { action: 'preferences.set', target: person, details: change };
      await commit(context, caller, { ...done, projects: [...new Set([caller.project, ...names])] }, () =>
        inbox.preferences.change(person, change),
      );
      return inbox.preferences.get(person);
    },
  };
}

/** Where a notification is acted on: its run's page, or the console, which has every private message. */
export function notificationUrl(publicUrl: string, project: string, run?: string): string {
  return run
    ? runUrl(publicUrl, { project, id: run })
    : `${publicUrl}/p/${encodeURIComponent(project)}/console`;
}
