import type { Agenda } from 'agenda';
import type { ChannelEvent, ChannelFacts } from '../core/channel-event.ts';
import type { Log } from '../core/log.ts';
import type { Announcement } from '../delivery/index.ts';
import type { Links } from '../engine/scope.ts';
import type { TriggerContext } from '../services/triggers/context.ts';
import type { AlertEpisodes } from '../store/alert-episodes.ts';
import type { Errands } from '../store/errands.ts';
import type { Locale } from '../text/translate.ts';
import type { ViewContext } from '../views/context.ts';

/** An incident on its way to an agent's webhook. */
export interface Handover {
  trigger: string;
  agent: string;
  firing: string;
  /** The same text on every attempt. */
  body: string;
}

export interface TriggerOptions extends TriggerContext, Links {
  agenda: Agenda;
  episodes: AlertEpisodes;
  handovers: Errands<Handover>;
  announce(announcement: Announcement): Promise<void>;
  /** Undefined if the channel is gone. Rejects if its service doesn't answer. */
  describeChannel(event: ChannelEvent): Promise<ChannelFacts | undefined>;
  /** Origins that an agent's webhook may have though they are private or plain HTTP. */
  allowedOrigins: readonly string[];
  /** Of what agents are told. */
  locale: Locale;
  sweepMs: number;
  log: Log;
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** After this long, acting would surprise people more than it would help them. */
export const TOO_LATE_MS = HOUR;

export function viewOf({ urlOf, clock }: TriggerOptions, locale: Locale): ViewContext {
  return { urlOf, locale, now: clock() };
}

/** When a tick or an alert that was last heard of now is forgotten. */
export function forgottenAt({ clock }: TriggerOptions): Date {
  return new Date(clock() + 30 * 24 * HOUR);
}
