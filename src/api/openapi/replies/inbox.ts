import { z } from 'zod';
import { NOTIFICATION_KINDS } from '../../../services/inbox.ts';
import { LOCALES } from '../../../text/translate.ts';
import { runMode, runName } from './runs.ts';
import { count, named, page, time } from './values.ts';

const kind = z.enum(NOTIFICATION_KINDS);

const notification = named(
  'Notification',
  z.object({
    id: z.string(),
    kind,
    project: z.string(),
    run: runName.extend({ mode: runMode }).nullable(),
    summary: z.string(),
    text: z.string().nullable(),
    url: z.string(),
    created_at: time,
    read_at: time.nullable(),
  }),
);

export const inbox = page(notification).extend({ unread: count });

export const preferences = named(
  'Preferences',
  z.object({ locale: z.enum(LOCALES).nullable(), email: z.boolean(), kinds: z.record(kind, z.boolean()) }),
);

export type Inbox = z.output<typeof inbox>;
export type Notification = z.output<typeof notification>;
export type Preferences = z.output<typeof preferences>;
