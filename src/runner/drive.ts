import type { RunEvent } from '../engine/events.ts';
import type { StoredRun } from '../store/run-reader.ts';
import { commit } from './commit.ts';
import { takeQueuedLock } from './locks.ts';
import type { Runtime } from './runtime.ts';
import { catchUp } from './sending.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';

export function submit(runtime: Runtime, id: string, event: RunEvent): Promise<Session | undefined> {
  return runtime.sessions.inTurn(id, async (session, isFresh) => {
    // A stale state is found out by the append, but a refusal or a "nothing to do" appends nothing.
    if (!isFresh && !('ticket' in event)) await catchUp(runtime, session);
    await commit(runtime, session, event);
    return session;
  });
}

export function drive(runtime: Runtime, id: string, known?: StoredRun): Promise<Session | undefined> {
  const work = async (session: Session, isFresh: boolean): Promise<Session> => {
    // While we send its request, `watchTails` does this, for all such runs in one query.
    if (!isFresh && !session.task) await catchUp(runtime, session);
    await commit(runtime, session, await dueEvent(runtime, session));
    if (!known) settle(runtime, session);
    return session;
  };
  return runtime.sessions.inTurn(id, work, known);
}

async function dueEvent(runtime: Runtime, { run, task }: Session): Promise<RunEvent> {
  const { lease } = runtime;
  const { request, header } = run;
  if (request && task?.ticket !== request.ticket) {
    const isLost = request.sender === lease.processId || (await lease.isDead(request.sender));
    if (isLost) return { type: 'sender_lost', ticket: request.ticket };
  }
  if (run.status === 'queued' && (await takeQueuedLock(runtime, header))) return { type: 'lock_acquired' };
  return { type: 'wake' };
}

/** Picks up what other processes appended to the runs whose requests we send, such as a cancel. */
export async function watchTails(runtime: Runtime): Promise<void> {
  const sending = runtime.sessions.all().filter(({ task }) => task);
  if (sending.length === 0) return;
  for (const session of sending) if (session.unsettled.length > 0) settle(runtime, session);
  const moved = await runtime.store.journal.movedOn(
    sending.map(({ run }) => ({ id: run.header.id, seq: run.seq })),
  );
  await Promise.all(moved.map((id) => runtime.sessions.inTurn(id, (session) => catchUp(runtime, session))));
}
