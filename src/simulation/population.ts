import type { Definitions } from '../definition/schema/definition.ts';
import type { Entry } from '../engine/changes.ts';
import { type Decision, decide } from '../engine/decide.ts';
import type { ChildReport, RunEvent } from '../engine/events.ts';
import { fold } from '../engine/fold.ts';
import type { RunHeader } from '../engine/header.ts';
import { LockHeld } from '../engine/lock.ts';
import { type ChildLink, initialState, isFinal, type RunState } from '../engine/run-state.ts';
import type { Viewpoint } from '../engine/scope.ts';
import type { Message } from '../text/message.ts';

export interface WorldOptions {
  definitions: Definitions;
  startsAt?: number;
  pauseExpirySeconds?: number;
  /** How many requests may be in flight at once. */
  capacity?: number;
  isActive?(runbook: string): boolean;
  /** What to tell a parent in place of creating this child. */
  standIn?(parent: Viewpoint, link: ChildLink): ChildReport | undefined;
  /** Timers, children and reports then wait as `chores`, which the caller may do in any order. */
  manual?: boolean;
  /** Sees each decision as it was made, and the run as folded from the stored entry. */
  observe?(decision: Required<Decision>, stored: RunState, event: RunEvent): void;
}

/** All the runs of a world, which stands for the database. */
export interface Population {
  options: WorldOptions;
  now: number;
  /** In the order of their creation, which is also that of a lock's queue. */
  runs: Map<string, RunState>;
  journals: Map<string, Entry[]>;
  /** Why each child that was never created was not. */
  refusals: Map<string, Message>;
  /** By top-level run. */
  enrolled: Map<string, { children: string[]; calls: string[] }>;
}

const SENDER = 'simulation';
const PAUSE_EXPIRY_SECONDS = 86_400;

export function urlOf({ id }: Pick<RunHeader, 'id'>): string {
  return `https://runbook.invalid/runs/${id}`;
}

export function viewOf({ runs, now, options }: Population, id: string): Viewpoint {
  const run = runs.get(id);
  if (!run) throw new Error(`There is no run ${id}.`);
  return { run, now, definitions: options.definitions, urlOf };
}

export function insert(population: Population, header: RunHeader): void {
  const { lock } = header;
  const holder = lock && !lock.queue ? lockHolder(population, lock.key)?.header : undefined;
  if (lock && holder) throw new LockHeld(holder, lock.key, urlOf(holder));
  population.runs.set(header.id, initialState(asStored(header)));
  population.journals.set(header.id, []);
}

/** Decides an event. The run goes on from what was stored, as it would after a restart. */
export function commit(population: Population, id: string, event: RunEvent): Entry | undefined {
  const { run: before, ...situation } = viewOf(population, id);
  const { pauseExpirySeconds = PAUSE_EXPIRY_SECONDS, observe } = population.options;
  const sender = before.request || hasRoom(population) ? SENDER : undefined;
  const { run, entry } = decide(before, event, { ...situation, pauseExpirySeconds, sender });
  if (!entry) return undefined;

  const storedEntry = asStored(entry);
  const stored = fold(before, [storedEntry]);
  population.runs.set(id, stored);
  population.journals.get(id)?.push(storedEntry);
  observe?.({ run, entry }, stored, event);
  return storedEntry;
}

export function hasRoom({ runs, options: { capacity } }: Population): boolean {
  return capacity === undefined || [...runs.values()].filter(({ request }) => request).length < capacity;
}

/** The oldest unfinished run with this lock holds it, or is next to take it. */
export function lockHolder({ runs }: Population, key: string): RunState | undefined {
  return [...runs.values()].find(({ header, status }) => header.lock?.key === key && !isFinal(status));
}

function asStored<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}
