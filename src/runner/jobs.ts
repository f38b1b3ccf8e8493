import type { Job } from 'agenda';
import { createPending } from '../core/pending.ts';
import { isDuplicate } from '../store/insert.ts';
import type { Runtime } from './runtime.ts';

const DAY = 86_400_000;
const HOUR = 3_600_000;
const DRIVEN_AT_ONCE = 100;
const TOUCH_MS = 1500;

/** Stopping Agenda neither waits for its jobs nor recalls one that it is about to begin. So this gives the wait. */
export function defineJobs(runtime: Runtime): () => Promise<unknown> {
  const { agenda } = runtime;
  const underWay = createPending();
  const tracked = (begin: (runtime: Runtime) => Promise<void>) => async (job: Job) => {
    if (!runtime.slots.isClosed()) await keepLocked(job, underWay.track(begin(runtime)));
  };
  const recurring = { concurrency: 1, removeOnComplete: false };
  agenda.define('drive', (job: Job<{ runId: string }>) => driveAndSettle(runtime, job.attrs.data.runId), {
    concurrency: DRIVEN_AT_ONCE,
  });
  agenda.define('sweep', tracked(sweep), recurring);
  agenda.define('retention', tracked(removeOldRuns), { ...recurring, lockLifetime: HOUR });
  return underWay.drained;
}

/** Or Agenda would start a second job beside a slow one, just when there is least room for it. */
async function keepLocked(job: Job, work: Promise<void>): Promise<void> {
  let touched: Promise<unknown> = Promise.resolve();
  const timer = setInterval(() => {
    touched = Promise.allSettled([touched, job.touch()]);
  }, TOUCH_MS);
  try {
    await work;
  } finally {
    clearInterval(timer);
    // One that landed after the job's end would lock out the next.
    await touched;
  }
}

export async function scheduleRecurringJobs({ agenda, timing }: Runtime): Promise<void> {
  const every = (interval: number, name: string): Promise<unknown> =>
    agenda.every(interval, name).catch((error: unknown) => {
      // Another process that is starting has just made it.
      if (!isDuplicate(error)) throw error;
    });
  await Promise.all([every(timing.sweep, 'sweep'), every(HOUR, 'retention')]);
}

/** Such a job is never edited or cancelled. Deadlines live in the journal, so a stale one finds nothing to do. */
export async function scheduleDrive({ agenda, clock }: Runtime, runId: string, at: number): Promise<void> {
  // In this order: a job that came a millisecond early would leave the deadline to the sweep.
  const delay = Math.max(0, at - clock());
  await agenda.schedule(new Date(Date.now() + delay), 'drive', { runId });
}

/** Drives every run whose marker is due: those whose job was lost, or whose process may have died. */
export async function sweep(runtime: Runtime): Promise<void> {
  const batch: Promise<void>[] = [];
  for await (const { _id } of runtime.store.index.due(runtime.clock())) {
    if (runtime.slots.isClosed()) break;
    if (!runtime.slots.isQueued(_id)) batch.push(driveAndSettle(runtime, _id));
    if (batch.length >= DRIVEN_AT_ONCE) await Promise.all(batch.splice(0));
  }
  await Promise.all(batch);
}

export function removeOldRuns({ store, clock, retentionDays }: Runtime): Promise<void> {
  return store.removeEndedBefore(clock() - retentionDays * DAY);
}

/** Never rejects: the run stays marked, and the next sweep tries again. */
export async function driveAndSettle(runtime: Runtime, id: string): Promise<void> {
  // The database is about to close.
  if (runtime.slots.isClosed()) return;
  try {
    await (await runtime.drive(id))?.settled;
  } catch (error) {
    runtime.log.error({ err: error, run: id }, 'A run could not be driven');
  }
}
