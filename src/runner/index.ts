import { setTimeout as sleep } from 'node:timers/promises';
import { HANDOVER } from '../actions/action.ts';
import { within } from '../core/within.ts';
import type { Act } from '../engine/events.ts';
import type { RunState } from '../engine/run-state.ts';
import { type NewRun, type Started, startRun } from './create.ts';
import { drive, submit, watchTails } from './drive.ts';
import {
  defineJobs,
  driveAndSettle,
  removeOldRuns,
  scheduleDrive,
  scheduleRecurringJobs,
  sweep,
} from './jobs.ts';
import { createLease } from './lease.ts';
import { DEFAULT_TIMING, type RunnerOptions } from './options.ts';
import type { Runtime } from './runtime.ts';
import { createSessions } from './session.ts';
import { createSlots } from './slots.ts';

export interface Runner {
  /** Resolves once the run is durable and has gone as far as it can without waiting. */
  startRun(run: NewRun): Promise<Started>;
  /** Resolves once the act is durable, or with undefined if there is no such run. Rejects with a `Refusal`. */
  act(id: string, act: Act): Promise<RunState | undefined>;
  /** What the Agenda jobs of these names do. */
  sweep(): Promise<void>;
  removeOldRuns(): Promise<void>;
  /** Call it before starting Agenda. */
  start(): Promise<void>;
  /** Call it after stopping Agenda. Waits for requests in flight, and leaves the rest to other processes. */
  stop(): Promise<void>;
}

const DEFAULT_CAPACITY = 1000;
const LAST_WRITES_MS = 3000;

export function createRunner(options: RunnerOptions): Runner {
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const { store, log } = options;
  const runtime: Runtime = {
    ...options,
    timing,
    lease: createLease(store.heartbeats, timing, log),
    reports: new Map(),
    sessions: createSessions(store.reader),
    slots: createSlots(options.capacity ?? DEFAULT_CAPACITY, (id) => driveAndSettle(runtime, id)),
    submit: (id, event) => submit(runtime, id, event),
    drive: (id, known) => drive(runtime, id, known),
  };
  const jobsEnded = defineJobs(runtime);
  const stopped = new AbortController();

  async function watch(): Promise<void> {
    while (await sleep(timing.tail, true, { signal: stopped.signal }).catch(() => false)) {
      await watchTails(runtime).catch((error: unknown) =>
        log.warn({ err: error }, 'The journal could not be watched'),
      );
    }
  }

  return {
    startRun: (run) => startRun(runtime, run),
    sweep: () => sweep(runtime),
    removeOldRuns: () => removeOldRuns(runtime),

    async act(id, act) {
      const session = await runtime.submit(id, act);
      if (session?.run.status === 'cancelling') await session.settled;
      return (
        session && (session.run.status === 'cancelling' ? store.reader.catchUp(session.run) : session.run)
      );
    },

    async start() {
      await Promise.all([runtime.lease.start(), scheduleRecurringJobs(runtime)]);
      void watch();
    },

    async stop() {
      const handedOver = runtime.slots.close().map((id) => scheduleDrive(runtime, id, runtime.clock()));
      await within(timing.grace, Promise.allSettled([...handedOver, runtime.sessions.idle()]));
      for (const { task } of runtime.sessions.all()) task?.abort.abort(HANDOVER);
      stopped.abort();
      store.giveUp();
      await within(LAST_WRITES_MS, jobsEnded().then(runtime.sessions.idle));
      const released = runtime.lease
        .release()
        .catch((error: unknown) => log.warn({ err: error }, 'The lease was not released'));
      await within(LAST_WRITES_MS, released);
    },
  };
}
