import type { RunEvent } from '../engine/events.ts';
import type { Viewpoint } from '../engine/scope.ts';
import type { StoredRun } from '../store/run-reader.ts';
import type { Lease } from './lease.ts';
import type { RunnerOptions, Timing } from './options.ts';
import type { PendingReports } from './reports.ts';
import type { Session, Sessions } from './session.ts';
import type { Slots } from './slots.ts';

/** The runner's parts, as they see each other. */
export interface Runtime extends RunnerOptions {
  timing: Timing;
  lease: Lease;
  sessions: Sessions;
  slots: Slots;
  reports: PendingReports;
  /** Decides an event and makes the result durable. Undefined if there is no such run. */
  submit(id: string, event: RunEvent): Promise<Session | undefined>;
  /** Does whatever a run is due for. It is harmless at any time. */
  drive(id: string, known?: StoredRun): Promise<Session | undefined>;
}

export function viewOf({ urlOf, clock }: Runtime, { run, definitions }: Session): Viewpoint {
  return { run, definitions, urlOf, now: clock() };
}

/** When the sweep should look at a run that is being worked on, in case we die. */
export function soon({ clock, timing }: Runtime): number {
  return clock() + timing.sweep;
}
