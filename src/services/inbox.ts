import { Refusal } from '../core/refusal.ts';
import type { InboxItem, InboxPosition, InboxScope } from '../store/inbox.ts';
import { NOTIFICATION_KINDS, type PreferenceChange, type Preferences } from '../store/inbox-preferences.ts';
import { msg } from '../text/message.ts';
import { attempting, record } from './audited.ts';
import { type Caller, type Context, type Page, pageOf } from './context.ts';
import { runUrl } from './links.ts';
import { createProjects } from './projects.ts';

export { type InboxItem, NOTIFICATION_KINDS };

export interface InboxQuery {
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
      const after = cursor ? positionOf(cursor) : undefined;
      const [found, unread] = await Promise.all([
        inbox.list(scope, { limit: limit + 1, after, unread: onlyUnread }),
        inbox.countUnread(scope),
      ]);
      return { ...pageOf(found, limit, ({ at, _id }) => `${at}_${_id}`), unread };
    },

    async markRead(caller, ids) {
      const scope = await scopeOf(caller);
      await inbox.markRead(scope, ids);
      return inbox.countUnread(scope);
    },

    preferences: async (caller) => inbox.preferences.get((await scopeOf(caller)).person),

    async setPreferences(caller, change) {
      const { person, projects: names } = await scopeOf(caller);
      await inbox.preferences.change(person, change);
      const deed = { action: 'preferences.set', target: person };
      for (const project of names) await record(context, { ...caller, project }, deed, { details: change });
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

function positionOf(cursor: string): InboxPosition {
  const [, at, _id] = /^(\d{1,15})_(\w+)$/.exec(cursor) ?? [];
  if (!_id) throw new Refusal('invalid', msg('services.badCursor'));
  return { at: Number(at), _id };
}
