import { z } from 'zod';
import type { Place } from '../../core/teams-directory.ts';
import { type Locale, localeOf } from '../../text/translate.ts';
import { THREAD_MARK } from './connector.ts';

const identified = z.object({ id: z.string().min(1) });

/** The parts of an activity that the bot reads. */
export const incoming = z.object({
  type: z.string(),
  id: z.string(),
  channelId: z.string(),
  serviceUrl: z.string(),
  from: identified,
  recipient: identified,
  conversation: identified.extend({ conversationType: z.string().nullish() }),
  channelData: z
    .object({
      tenant: identified.nullish(),
      team: identified.nullish(),
      eventType: z.string().nullish(),
      channel: identified.extend({ name: z.string().nullish() }).nullish(),
      settings: z.object({ selectedChannel: identified.nullish() }).nullish(),
    })
    .nullish(),
  membersAdded: z.array(identified).nullish(),
  locale: z.string().nullish(),
  text: z.string().nullish(),
  entities: z.array(z.object({ text: z.string().nullish(), mentioned: identified.nullish() })).nullish(),
  name: z.string().nullish(),
  action: z.string().nullish(),
  replyToId: z.string().nullish(),
  value: z.unknown().optional(),
});

export type Incoming = z.output<typeof incoming>;

/** Who did something, and where. */
export interface Turn {
  /** The same on every delivery. */
  eventId: string;
  from: string;
  locale?: Locale;
  place: Place;
  thread?: string;
  isPersonal: boolean;
}

export function turnOf({
  id: activityId,
  from,
  locale,
  conversation,
  serviceUrl,
  channelData,
}: Incoming): Turn {
  const [id = '', thread] = conversation.id.split(THREAD_MARK);
  return {
    // A message's id is a time in milliseconds, which two conversations can share.
    eventId: `${id}/${activityId}`,
    from: from.id,
    locale: localeOf(locale ?? undefined),
    place: { id, serviceUrl, teamId: channelData?.team?.id },
    thread,
    isPersonal: conversation.conversationType === 'personal',
  };
}
