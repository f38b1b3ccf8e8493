import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import type { People } from '../definition/schema/values.ts';
import type { Links } from '../engine/scope.ts';
import type { Database } from '../store/database.ts';
import type { Outbox } from '../store/outbox.ts';
import type { Publishers } from '../store/publishers.ts';
import type { RunStore } from '../store/run-store.ts';
import type { Locale } from '../text/translate.ts';

export interface Directory {
  /** The members of this project whom these roles or addresses name. Anyone else is left out. */
  membersAmong(project: string, people: People): Promise<{ email: string; locale?: Locale }[]>;
}

/** In milliseconds of real time, which is what chat services count their limits in. */
export interface DeliveryTiming {
  /** How often a publisher looks for other processes' news, and a standby for the lease. */
  poll: number;
  /** How long a silent publisher keeps its lease. */
  lease: number;
  /** The least time between two updates of a card, unless the run needs a person. */
  cardInterval: number;
  /** The pause after a failed call. It doubles with each further failure. */
  backoff: number;
  /** How long a stop waits for calls in flight. */
  grace: number;
}

export const DEFAULT_TIMING: DeliveryTiming = {
  poll: 500,
  lease: 8000,
  cardInterval: 500,
  backoff: 500,
  grace: 3000,
};

export interface DeliveryOptions extends Links {
  database: Database;
  store: RunStore;
  directory: Directory;
  /** The time that views see. */
  clock: Clock;
  log: Log;
  /** Of shared messages. */
  locale: Locale;
  retentionDays: number;
  timing?: Partial<DeliveryTiming>;
}

/** What the parts of delivery share. */
export interface Runtime extends DeliveryOptions {
  timing: DeliveryTiming;
  outbox: Outbox;
  publishers: Publishers;
}
