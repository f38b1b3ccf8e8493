import type { Entry } from '../engine/changes.ts';
import { isFinal, nextDeadline, type RunState } from '../engine/run-state.ts';
import type { Viewpoint } from '../engine/scope.ts';
import { crashPoint } from './crash-points.ts';
import { followChildren, reportToParent } from './family.ts';
import { scheduleDrive } from './jobs.ts';
import { wakeNextInLine } from './locks.ts';
import { type Runtime, soon, viewOf } from './runtime.ts';
import type { Session } from './session.ts';

/**
 * Does what follows from a run's new entries, and only then parks it. If anything fails, or we die,
 * the run stays marked and the sweep has it all done again.
 */
export function settle(runtime: Runtime, session: Session): void {
  if (session.settleQueued) return;
  session.settleQueued = true;
  session.settled = session.settled
    .then(() => {
      session.settleQueued = false;
      return settleNow(runtime, session);
    })
    .catch((error: unknown) =>
      runtime.log.error({ err: error, run: session.run.header.id }, 'A run was not settled'),
    );
  runtime.sessions.keepOpen(session, session.settled);
}

async function settleNow(runtime: Runtime, session: Session): Promise<void> {
  const view = viewOf(runtime, session);
  const { run } = view;
  const entries = await unsettledEntries(runtime, session, run);
  const failures = entries.length > 0 ? await follow(runtime, view, entries) : [];

  if (failures.length === 0) await park(runtime, session, run, entries);
  else if (isFinal(run.status) && run.header.lock) await runtime.store.locks.release(run.header.id);
  if (run.yielded && !runtime.slots.isClosed()) runtime.slots.queue(run.header.id);
  if (isFinal(run.status)) await wakeNextInLine(runtime, run.header);
  if (failures.length > 0) throw failures[0];
}

/** Gives the followers' errors. They keep the run marked, but hold up neither its family nor its lock. */
async function follow(runtime: Runtime, view: Viewpoint, entries: readonly Entry[]): Promise<unknown[]> {
  const { run, definitions } = view;
  await crashPoint('before_followers', run.header);
  // Followers first, so that a child's last message comes before its parent's next.
  const results = await Promise.allSettled(
    runtime.followers.map((each) => each({ run, definitions, entries })),
  );
  await Promise.all([followChildren(runtime, view, entries), reportToParent(runtime, view)]);
  return results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
}

async function park(
  runtime: Runtime,
  session: Session,
  run: RunState,
  entries: readonly Entry[],
): Promise<void> {
  await crashPoint('before_parking', run.header);
  const deadline = nextDeadline(run);
  const isWatched = run.request !== undefined || run.status === 'queued' || run.yielded;
  if (needsMarking(runtime, session, run, entries)) {
    session.markedAt = runtime.clock();
    await runtime.store.index.settle(
      { run, definitions: session.definitions },
      isWatched ? soon(runtime) : deadline,
    );
  }
  session.settledSeq = run.seq;
  session.unsettled = session.unsettled.filter(({ seq }) => seq > run.seq);
  if (deadline !== undefined && needsJob(runtime, run, deadline, entries.length > 0))
    await scheduleDrive(runtime, run.header.id, deadline);
}

/** Mere progress is not written while the marker is fresh. A crash then only has the followers repeat a little more. */
function needsMarking(
  { clock, timing }: Runtime,
  { markedAt }: Session,
  run: RunState,
  entries: readonly Entry[],
): boolean {
  if (!run.request || entries.length === 0 || clock() - markedAt >= timing.sweep / 2) return true;
  return entries.some(({ changes }) => changes.some(({ type }) => type === 'status_changed'));
}

/** A job is only for punctuality: without one, the sweep comes a moment later. */
function needsJob(runtime: Runtime, run: RunState, deadline: number, hasMoved: boolean): boolean {
  if (run.yielded) return hasMoved && runtime.slots.isClosed();
  if (!run.request) return hasMoved;
  // A job that has found nothing to do must not make another that is due at once.
  return deadline <= soon(runtime) && (hasMoved || deadline > runtime.clock());
}

async function unsettledEntries({ store }: Runtime, session: Session, run: RunState): Promise<Entry[]> {
  const ours = session.unsettled.filter(({ seq }) => seq > session.settledSeq);
  if (ours.length === run.seq - session.settledSeq) return ours;
  const entries: Entry[] = [];
  for await (const entry of store.journal.read(run.header.id, session.settledSeq, run.seq))
    entries.push(entry);
  return entries;
}
