import type { ChildReport, RunEvent } from '../engine/events.ts';
import { commit } from './commit.ts';
import type { Runtime } from './runtime.ts';
import { catchUp } from './sending.ts';

/** The reports that wait for each parent's turn. */
export type PendingReports = Map<string, { events: RunEvent[]; stored: Promise<unknown> }>;

/** Branches tend to end together, so the reports that arrive before the parent's turn share one entry. */
export function reportTo(
  runtime: Runtime,
  parentId: string,
  id: string,
  report: ChildReport,
): Promise<unknown> {
  const { reports, sessions } = runtime;
  const event: RunEvent = { type: 'child_reported', id, report };
  const pending = reports.get(parentId);
  if (pending) {
    pending.events.push(event);
    return pending.stored;
  }

  const events = [event];
  const close = (): void => {
    if (reports.get(parentId)?.events === events) reports.delete(parentId);
  };
  const stored = sessions
    .inTurn(parentId, async (session, isFresh) => {
      if (!isFresh) await catchUp(runtime, session);
      close();
      await commit(runtime, session, ...events);
    })
    .finally(close);
  reports.set(parentId, { events, stored });
  return stored;
}
