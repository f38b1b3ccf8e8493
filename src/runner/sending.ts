import { HANDOVER } from '../actions/action.ts';
import type { Json } from '../core/json.ts';
import { failureFrom } from '../engine/results.ts';
import type { Request } from '../engine/run-state.ts';
import { taskOf } from '../engine/steps/request.ts';
import type { Outcome } from '../engine/task.ts';
import { msg } from '../text/message.ts';
import { perform } from './perform.ts';
import { type Runtime, viewOf } from './runtime.ts';
import type { SentTask, Session } from './session.ts';

/** Sends a request whose claim we have just made durable, and submits its outcome. */
export function startTask(runtime: Runtime, session: Session, request: Request, claimedAt: number): void {
  const task: SentTask = { ticket: request.ticket, abort: new AbortController(), answered: false };
  session.task = task;
  obeyJournal(session);
  const done = carryOut(runtime, session, task, request, claimedAt)
    .catch((error: unknown) =>
      runtime.log.error({ err: error, run: session.run.header.id }, 'An outcome was not stored'),
    )
    .finally(() => {
      if (session.task !== task) return;
      session.task = undefined;
      // In turn, as a decision under way may be about to use the place.
      return runtime.sessions.inTurn(
        session.run.header.id,
        async () => session.task ?? runtime.slots.give(session),
      );
    });
  runtime.sessions.keepOpen(session, done);
}

/** Stops our request if the journal says so, or lets go of it if it is no longer ours. */
export function obeyJournal({ task, run: { request, ending } }: Session): void {
  if (!task || task.answered) return;
  if (request?.ticket !== task.ticket) task.abort.abort(ending?.abandoned ? undefined : HANDOVER);
  else if (request.stop === 'now') task.abort.abort();
}

async function carryOut(
  runtime: Runtime,
  session: Session,
  task: SentTask,
  request: Request,
  claimedAt: number,
): Promise<void> {
  const { id } = session.run.header;
  const { ticket } = request;
  if (!runtime.lease.heldSince(claimedAt) && !(await confirmClaim(runtime, session, task))) return;

  const keep = async (receipt: Json): Promise<void> => {
    await runtime.store.persist(() => runtime.submit(id, { type: 'receipt', ticket, receipt }));
    if (session.run.request?.ticket !== ticket) throw new Error('The request has been taken over.');
  };
  const outcome = await perform(
    runtime,
    session.run.header.project,
    taskOf(viewOf(runtime, session), request),
    {
      signal: task.abort.signal,
      keep,
    },
  ).catch((error: unknown) => outcomeOfError(runtime, task, id, error));

  task.answered = true;
  const isCutShort = task.abort.signal.reason === HANDOVER && outcome.kind !== 'completed';
  if (!isCutShort)
    await runtime.store.persist(() => runtime.submit(id, { type: 'outcome', ticket, outcome }));
}

/** We were frozen or cut off, so another process may have taken us for dead and the request for lost. */
async function confirmClaim({ lease, store }: Runtime, session: Session, task: SentTask): Promise<boolean> {
  while (task.abort.signal.reason !== HANDOVER) {
    await lease.renewed();
    const checkedAt = performance.now();
    const { request } = await store.persist(() => store.reader.catchUp(session.run));
    if (request?.ticket !== task.ticket) return false;
    if (lease.heldSince(checkedAt)) return true;
  }
  return false;
}

function outcomeOfError({ log }: Runtime, task: SentTask, run: string, error: unknown): Outcome {
  const failure = failureFrom(error);
  if (failure) return failure;
  if (!task.abort.signal.aborted) log.error({ err: error, run }, 'An action failed unexpectedly');
  return { kind: 'unknown', error: msg('engine.internalFault') };
}
