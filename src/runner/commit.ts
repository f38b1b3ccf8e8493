import type { Change } from '../engine/changes.ts';
import { type Decision, decide } from '../engine/decide.ts';
import type { RunEvent } from '../engine/events.ts';
import { isFinal } from '../engine/run-state.ts';
import { mayBeParked } from '../store/run-model.ts';
import { crashPoint } from './crash-points.ts';
import { type Runtime, soon } from './runtime.ts';
import { catchUp, obeyJournal, startTask } from './sending.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';

/** While a request is in flight, these are settled at once and the rest with the next look at the tails. */
const URGENT = new Set<Change['type']>([
  'acted',
  'notified',
  'status_changed',
  'child_requested',
  'child_cancelled',
  'failure_passed',
]);

/** Decides the events and appends the result as one entry. If another process got there first, decides again. */
export async function commit(runtime: Runtime, session: Session, ...events: RunEvent[]): Promise<void> {
  const { store, slots } = runtime;
  try {
    for (;;) {
      const before = session.run;
      const { run, entry } = fenced(session, events, decideNow(runtime, session, events), runtime.clock());
      if (!entry) return;

      if (mayBeParked(before)) {
        await store.index.expect(run.header.id, entry.seq, soon(runtime));
        await crashPoint('entry_expected', run.header);
      }
      const claimedAt = performance.now();
      if (!(await store.journal.append(run.header.id, entry))) {
        await catchUp(runtime, session);
        continue;
      }

      session.run = run;
      session.unsettled.push(entry);
      obeyJournal(session);
      if (run.request && run.request.ticket !== before.request?.ticket)
        startTask(runtime, session, run.request, claimedAt);
      const isAwaited = entry.seq === 1 && run.header.channel !== undefined;
      if (!run.request || isAwaited || entry.changes.some(({ type }) => URGENT.has(type)))
        settle(runtime, session);
      return;
    }
  } finally {
    if (!session.task) slots.give(session);
  }
}

function decideNow(runtime: Runtime, session: Session, events: readonly RunEvent[]): Decision {
  const { clock, urlOf, pauseExpirySeconds, slots, lease } = runtime;
  const sender = slots.take(session) ? lease.processId : undefined;
  const situation = { now: clock(), definitions: session.definitions, urlOf, pauseExpirySeconds, sender };
  return events.reduce<Decision>((sofar, event) => joined(sofar, decide(sofar.run, event, situation)), {
    run: session.run,
  });
}

function joined(first: Decision, second: Decision): Decision {
  if (!second.entry) return first;
  if (!first.entry) return second;
  const changes = [...first.entry.changes, ...second.entry.changes];
  return { run: { ...second.run, seq: first.entry.seq }, entry: { ...first.entry, changes } };
}

/** Someone announced an entry and died. An empty one takes its place, so that the run can be parked again. */
function fenced(
  { expectedSeq }: Session,
  [event]: readonly RunEvent[],
  decision: Decision,
  at: number,
): Decision {
  const { run, entry } = decision;
  if (entry || event?.type !== 'wake' || expectedSeq <= run.seq || isFinal(run.status)) return decision;
  return { run: { ...run, seq: run.seq + 1 }, entry: { seq: run.seq + 1, at, changes: [] } };
}
