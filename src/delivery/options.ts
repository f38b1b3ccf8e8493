import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import type { People } from '../definition/schema/values.ts';
import type { Links } from '../engine/scope.ts';
import type { MailSettings } from '../settings.ts';
import type { Database } from '../store/database.ts';
import type { InboxStore } from '../store/inbox.ts';
import type { Outbox } from '../store/outbox.ts';
import type { Announcements } from '../store/outbox-announcements.ts';
import type { Outlet, Publishers } from '../store/publishers.ts';
import type { RunStore } from '../store/run-store.ts';
import type { Locale } from '../text/translate.ts';
import type { Card } from '../views/card.ts';
import type { Transport } from './transport.ts';

/** A chat service's transport, or the mail server's, which can't change what it has sent. */
export type Carrier = Omit<Transport, 'service' | 'update'> & {
  service: Outlet;
  update?: Transport['update'];
};

export interface Directory {
  /** The members of this project whom these roles or addresses name. Anyone else is left out. */
  membersAmong(project: string, people: People): Promise<{ email: string }[]>;
}

/** In milliseconds of real time, which is what chat services count their limits in. */
export interface DeliveryTiming {
  /** How often to look for other processes' news and, while anything is owed, to see to the lease. */
  poll: number;
  /** How long a silent publisher keeps its lease. */
  lease: number;
  /** The least time between two updates of a card, unless the run needs a person. */
  cardInterval: number;
  /** The pause after a failed call. It doubles with each further failure. */
  backoff: number;
  /** How long a stop waits for calls in flight. */
  grace: number;
  /** Multiplies the windows of the services' rate limits. Below 1, it suits only a stand-in that has none. */
  rateScale: number;
}

export const DEFAULT_TIMING: DeliveryTiming = {
  poll: 1000,
  lease: 8000,
  cardInterval: 500,
  backoff: 500,
  grace: 3000,
  rateScale: 1,
};

export interface DeliveryOptions extends Links {
  database: Database;
  store: RunStore;
  directory: Directory;
  /** The time that views see. */
  clock: Clock;
  log: Log;
  /** Of shared messages, and of people who have chosen none. */
  locale: Locale;
  retentionDays: number;
  mail?: MailSettings;
  /** Where an e-mail leads: to this run or, without one, to the project's messages. */
  pageOf(project: string, run?: string): string;
  timing?: Partial<DeliveryTiming>;
}

/** What the parts of delivery share. */
export interface Runtime extends DeliveryOptions {
  timing: DeliveryTiming;
  outbox: Outbox;
  publishers: Publishers;
  announcements: Announcements<Record<Locale, Card>>;
  inbox: InboxStore;
  /** Those that this process or another publishes to. */
  outlets(): Promise<Outlet[]>;
  /** Tells this process's publishers, or one of them, that there is news. */
  wake(only?: Outlet): void;
}

const DAY_MS = 86_400_000;

/** When something that is stored now is removed. */
export function retirement({ retentionDays }: DeliveryOptions, now = Date.now()): Date {
  return new Date(now + retentionDays * DAY_MS);
}
