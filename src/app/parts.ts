import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import type { Links } from '../engine/scope.ts';
import type { Settings } from '../settings.ts';
import type { Database } from '../store/database.ts';
import type { Records } from '../store/records.ts';
import type { RunStore } from '../store/run-store.ts';

/** What every part is wired from. */
export interface Base extends Links {
  settings: Settings;
  publicUrl: string;
  database: Database;
  records: Records;
  runStore: RunStore;
  clock: Clock;
  log: Log;
  /** Parts stop in the reverse order of their asking. */
  onStop(stop: () => unknown): void;
}
