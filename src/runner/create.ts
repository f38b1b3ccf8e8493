import { Types } from 'mongoose';
import { own } from '../core/json.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { RunHeader } from '../engine/header.ts';
import { LockHeld, withLock } from '../engine/lock.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { initialState, type RunState } from '../engine/run-state.ts';
import { crashPoint } from './crash-points.ts';
import { lockHolder } from './locks.ts';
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
  if (!first) throw new Error(`The run with the idempotency key of ${header.id} has just been removed.`);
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
  const { id, project, number, lock } = header;
  while (!(await index.insert(header, soon(runtime), idempotencyKey))) {
    if (await index.fate(id)) return undefined;
    if (idempotencyKey !== undefined && (await index.idOfKey(project, idempotencyKey))) return undefined;
    // Only a counter that was set back gives a number twice, and trying again would never end.
    if (await index.hasNumber(project, number))
      throw new Error(`Run number ${number} of ${project} is taken.`);
    const holder = lock && (await lockHolder(runtime, project, lock.key));
    if (lock && holder) throw new LockHeld(holder, lock.key, runtime.urlOf(holder));
  }
  await crashPoint('run_inserted', header);

  const run = initialState(header);
  try {
    return (await runtime.drive(id, { run, definitions, expectedSeq: 0, settledSeq: 0 }))?.run ?? run;
  } catch (error) {
    // The sweep will start it, so a caller who was told that it failed would start a second one.
    runtime.log.error({ err: error, run: id }, 'A new run could not be driven');
    return run;
  }
}
