import { z } from 'zod';
import { type InboxItem, NOTIFICATION_KINDS, notificationUrl } from '../../services/inbox.ts';
import { LOCALES } from '../../text/translate.ts';
import { pageJson, paging, timeJson } from '../json-values.ts';
import { type Audience, type Route, route } from '../route.ts';

const PREFERENCES = '/me/preferences';

export const INBOX_ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/inbox',
    summary: 'List your notifications, newest first, and count the unread ones',
    query: paging.extend({ unread: z.stringbool().optional() }),
    async handle({ services, caller, query, ...audience }) {
      const { unread, ...page } = await services.inbox.list(caller, query);
      return { json: { ...pageJson(page, (item) => itemJson(item, audience)), unread } };
    },
  }),
  route({
    method: 'post',
    path: '/inbox/read',
    summary: 'Mark these notifications as read or, with no ids, all of them',
    body: z.strictObject({ ids: z.array(z.string().max(100)).max(500).optional() }),
    handle: async ({ services, caller, body }) => ({
      json: { unread: await services.inbox.markRead(caller, body.ids) },
    }),
  }),
  route({
    method: 'get',
    path: PREFERENCES,
    summary: 'Read your language and your e-mail switches',
    handle: async ({ services, caller }) => ({ json: await services.inbox.preferences(caller) }),
  }),
  route({
    method: 'put',
    path: PREFERENCES,
    summary: 'Change your language or your e-mail switches; what is left out stays',
    body: z.strictObject({
      locale: z.enum(LOCALES).nullable().optional(),
      email: z.boolean().optional(),
      kinds: z.partialRecord(z.enum(NOTIFICATION_KINDS), z.boolean()).optional(),
    }),
    handle: async ({ services, caller, body }) => ({
      json: await services.inbox.setPreferences(caller, body),
    }),
  }),
];

function itemJson({ _id, kind, project, run, words, at, readAt }: InboxItem, audience: Audience): object {
  const { summary, text = null } = words[audience.locale];
  return {
    id: _id,
    kind,
    project,
    run: run ?? null,
    summary,
    text,
    url: notificationUrl(audience.publicUrl, project, run?.id),
    created_at: timeJson(at),
    read_at: timeJson(readAt),
  };
}
