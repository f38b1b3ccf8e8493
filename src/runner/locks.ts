import type { RunHeader } from '../engine/header.ts';
import { isFinal } from '../engine/run-state.ts';
import { crashPoint } from './crash-points.ts';
import type { Runtime } from './runtime.ts';

/** The unfinished run that holds a lock. One that has finished, but is not settled yet, gives it up here. */
export async function lockHolder(
  { store }: Runtime,
  project: string,
  key: string,
): Promise<RunHeader | undefined> {
  const id = await store.locks.holder(project, key);
  if (id === undefined) return undefined;
  const holder = await store.reader.read(id);
  if (holder && !isFinal(holder.run.status)) return holder.run.header;
  await store.locks.release(id);
  return undefined;
}

/** Whether a queued run holds its lock afterwards. */
export async function takeQueuedLock({ store: { locks } }: Runtime, header: RunHeader): Promise<boolean> {
  const { id, project, lock } = header;
  if (!lock) return false;
  // It may have taken the lock just before a crash, and a run with a lower number have joined the line since.
  const holder = await locks.holder(project, lock.key);
  if (holder !== undefined) return holder === id;
  if ((await locks.firstInLine(project, lock.key)) !== id || !(await locks.take(id, lock.key))) return false;
  await crashPoint('lock_taken', header);
  return true;
}

export async function wakeNextInLine({ store, drive }: Runtime, { project, lock }: RunHeader): Promise<void> {
  const next = lock && (await store.locks.firstInLine(project, lock.key));
  if (next) await drive(next);
}
