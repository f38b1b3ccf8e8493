import type { Log } from '../core/log.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { RunHeader } from '../engine/header.ts';
import type { Database } from './database.ts';
import { createHeartbeats, type Heartbeats } from './heartbeats.ts';
import { createJournal, type Journal } from './journal.ts';
import { type Persist, persisting } from './outage.ts';
import { removeRunsEndedBefore } from './retention.ts';
import { createRunIndex, type RunIndex } from './run-index.ts';
import { createRunLocks, type RunLocks } from './run-locks.ts';
import { createRunReader, type RunReader } from './run-reader.ts';

/** Everything that is stored about runs. */
export interface RunStore {
  journal: Journal;
  index: RunIndex;
  locks: RunLocks;
  reader: RunReader;
  heartbeats: Heartbeats;
  persist: Persist;
  removeEndedBefore(cutoff: number): Promise<void>;
  /** Stops waiting for a database that is down. */
  giveUp(): void;
}

export function createRunStore(
  database: Database,
  definitionsOf: (versions: RunHeader['versions']) => Promise<Definitions>,
  log: Log,
): RunStore {
  const closing = new AbortController();
  const persist = persisting(log, closing.signal);
  const journal = createJournal(database, persist);
  return {
    journal,
    index: createRunIndex(database, persist),
    locks: createRunLocks(database),
    reader: createRunReader(database, journal, definitionsOf),
    heartbeats: createHeartbeats(database),
    persist,
    removeEndedBefore: (cutoff) => removeRunsEndedBefore(database, journal, cutoff),
    giveUp: () => closing.abort(),
  };
}
