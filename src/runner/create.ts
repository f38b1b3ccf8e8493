import { Types } from 'mongoose';
import { own } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { RunHeader } from '../engine/header.ts';
import { withLock } from '../engine/lock.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { initialState, isFinal, type RunState } from '../engine/run-state.ts';
import { msg } from '../text/message.ts';
import { type Runtime, soon } from './runtime.ts';

/** A top-level run to start. The caller has checked rights and resolved the inputs. */
export interface NewRun
  extends Omit<RunHeader, 'id' | 'number' | 'startedAt' | 'root' | 'thread' | 'lock' | 'parent'> {
  /** Those that `versions` names. */
  definitions: Definitions;
  /** Unique in the project. Starting again with the same key gives the first run back. */
  idempotencyKey?: string;
}

export interface Started extends PinnedRun {
  isNew: boolean;
}

/** The lock is held by another run, which a surface may want to link to. */
export class LockHeld extends Refusal {
  readonly holder: RunHeader;

  constructor(holder: RunHeader, key: string, url: string) {
    const { number, runbook, startedBy } = holder;
    super('conflict', msg('engine.lockHeld', { number, runbook, by: startedBy.id, key, url }));
    this.holder = holder;
  }
}

export async function startRun(
  runtime: Runtime,
  { definitions, idempotencyKey, ...request }: NewRun,
): Promise<Started> {
  const definition = own(definitions, request.runbook);
  if (!definition) throw new Error(`No definition of ${request.runbook} was pinned.`);
  const id = new Types.ObjectId().toHexString();
  const name = {
    id,
    number: await runtime.store.index.nextNumber(request.project),
    runbook: request.runbook,
  };
  const header = withLock(
    { ...request, ...name, startedAt: runtime.clock(), root: name, thread: name },
    definition,
    runtime,
  );

  const run = await insertRun(runtime, header, definitions, idempotencyKey);
  if (run) return { run, definitions, isNew: true };
  const firstId = await runtime.store.index.idOfKey(header.project, idempotencyKey ?? '');
  const first = firstId === undefined ? undefined : await runtime.store.reader.read(firstId);
  if (!first) throw new Error(`Run number ${header.number} of ${header.project} is taken.`);
  return { run: first.run, definitions: first.definitions, isNew: false };
}

/** Stores a run and sets it going. Undefined if it exists already, by its id or its idempotency key. */
export async function insertRun(
  runtime: Runtime,
  header: RunHeader,
  definitions: Definitions,
  idempotencyKey?: string,
): Promise<RunState | undefined> {
  const { index } = runtime.store;
  while (!(await index.insert(header, soon(runtime), idempotencyKey))) {
    if (!header.lock || header.lock.queue || (await index.fate(header.id))) return undefined;
    if (idempotencyKey !== undefined && (await index.idOfKey(header.project, idempotencyKey)))
      return undefined;
    const holder = await lockHolder(runtime, header.project, header.lock.key);
    if (holder) throw new LockHeld(holder, header.lock.key, runtime.urlOf(holder));
  }
  const run = initialState(header);
  return (await runtime.drive(header.id, { run, definitions, expectedSeq: 0, settledSeq: 0 }))?.run ?? run;
}

/** The unfinished run that holds a lock. One that has just finished gives it up here. */
async function lockHolder({ store }: Runtime, project: string, key: string): Promise<RunHeader | undefined> {
  const id = await store.locks.holder(project, key);
  if (id === undefined) return undefined;
  const holder = await store.reader.read(id);
  if (holder && !isFinal(holder.run.status)) return holder.run.header;
  await store.locks.release(id);
  return undefined;
}
