import type { Agenda } from 'agenda';
import type { Actions } from '../actions/action.ts';
import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import type { Connection } from '../definition/schema/connection.ts';
import type { Entry } from '../engine/changes.ts';
import type { PinnedRun } from '../engine/plan.ts';
import type { Links } from '../engine/scope.ts';
import type { RunStore } from '../store/run-store.ts';

/**
 * Writes what follows from a run's new entries: audit rows, chat owed, figures. After a crash or an
 * error it gets the same entries again, perhaps in two processes at once, so it must be idempotent.
 */
export type Follower = (update: PinnedRun & { entries: readonly Entry[] }) => Promise<void>;

/** What a run looks up afresh, as opposed to what it pinned. */
export interface Catalog {
  isActive(project: string, slug: string): Promise<boolean>;
  /** With its secrets decrypted. */
  connection(project: string, name: string): Promise<Connection | undefined>;
}

/** In milliseconds. */
export interface Timing {
  heartbeat: number;
  /** A process that has been silent this long is dead. */
  deadAfter: number;
  sweep: number;
  /** How often the journals of runs in flight are checked for others' entries, and their progress is passed on. */
  tail: number;
  /** How long a stop waits for requests in flight. */
  grace: number;
}

export const DEFAULT_TIMING: Timing = {
  heartbeat: 2000,
  deadAfter: 12_000,
  sweep: 2000,
  tail: 250,
  grace: 20_000,
};

export interface RunnerOptions extends Links {
  store: RunStore;
  agenda: Agenda;
  actions: Actions;
  catalog: Catalog;
  followers: readonly Follower[];
  clock: Clock;
  log: Log;
  pauseExpirySeconds: number;
  retentionDays: number;
  /** The most requests that this process has in flight; further runs wait their turn. */
  capacity?: number;
  timing?: Partial<Timing>;
}
