import type { Entry } from '../engine/changes.ts';
import { isFinal, nextDeadline, type RunState } from '../engine/run-state.ts';
import { followChildren, reportToParent } from './family.ts';
import { scheduleDrive } from './jobs.ts';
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
  const { run, definitions } = view;
  const entries = await unsettledEntries(runtime, session, run);
  if (entries.length > 0) {
    // Followers first, so that a child's last message comes before its parent's next.
    await Promise.all(runtime.followers.map((follow) => follow({ run, definitions, entries })));
    await Promise.all([followChildren(runtime, view, entries), reportToParent(runtime, view)]);
  }

  const deadline = nextDeadline(run);
  const isWatched = run.request !== undefined || run.status === 'queued' || run.yielded;
  const wakeAt = isWatched ? soon(runtime) : deadline;
  await runtime.store.index.settle(run, wakeAt);
  session.settledSeq = run.seq;
  session.unsettled = session.unsettled.filter(({ seq }) => seq > run.seq);

  if (run.yielded && !runtime.slots.isClosed()) runtime.slots.queue(run.header.id);
  else if (deadline !== undefined && needsJob(run, deadline, wakeAt, entries))
    await scheduleDrive(runtime, run.header.id, deadline);
  if (isFinal(run.status)) await wakeNextInLine(runtime, run);
}

/** A job is only for punctuality: without one, the sweep comes a moment later. */
function needsJob(
  run: RunState,
  deadline: number,
  wakeAt: number | undefined,
  entries: readonly Entry[],
): boolean {
  return run.request ? deadline <= (wakeAt ?? 0) : entries.length > 0;
}

async function unsettledEntries({ store }: Runtime, session: Session, run: RunState): Promise<Entry[]> {
  const ours = session.unsettled.filter(({ seq }) => seq > session.settledSeq);
  if (ours.length === run.seq - session.settledSeq) return ours;
  const entries: Entry[] = [];
  for await (const entry of store.journal.read(run.header.id, session.settledSeq, run.seq))
    entries.push(entry);
  return entries;
}

async function wakeNextInLine({ store, drive }: Runtime, { header }: RunState): Promise<void> {
  const next = header.lock && (await store.locks.firstInLine(header.project, header.lock.key));
  if (next) await drive(next);
}
