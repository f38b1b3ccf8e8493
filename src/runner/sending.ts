import { HANDOVER } from '../actions/action.ts';
import type { Json } from '../core/json.ts';
import type { RunEvent } from '../engine/events.ts';
import { failureFrom } from '../engine/results.ts';
import type { Request } from '../engine/run-state.ts';
import { taskOf } from '../engine/steps/request.ts';
import type { Outcome } from '../engine/task.ts';
import { msg } from '../text/message.ts';
import { crashPoint } from './crash-points.ts';
import { prepare } from './perform.ts';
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

export async function catchUp({ store }: Runtime, session: Session): Promise<void> {
  session.run = await store.reader.catchUp(session.run);
  obeyJournal(session);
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
  const { header } = session.run;
  const { ticket } = request;
  const submit = (event: RunEvent): Promise<unknown> =>
    runtime.store.persist(() => runtime.submit(header.id, event));

  async function keep(receipt: Json): Promise<void> {
    const keptAt = performance.now();
    await submit({ type: 'receipt', ticket, receipt });
    await crashPoint('receipt_kept', header);
    if (!(await holdsClaim(runtime, session, task, keptAt)))
      throw new Error('The request has been taken over.');
  }

  async function send(): Promise<Outcome | undefined> {
    const perform = await prepare(runtime, header.project, taskOf(viewOf(runtime, session), request));
    await crashPoint('before_request', header);
    // Last of all, since whatever comes before it may take longer than the lease.
    if (!(await holdsClaim(runtime, session, task, claimedAt))) return undefined;
    return perform({ signal: task.abort.signal, keep });
  }

  const outcome = await send().catch((error: unknown) => outcomeOfError(runtime, task, header.id, error));
  task.answered = true;
  if (!outcome || (task.abort.signal.reason === HANDOVER && outcome.kind !== 'completed')) return;
  await crashPoint('before_outcome', header);
  await submit({ type: 'outcome', ticket, outcome });
}

/**
 * Whether the request is still ours to send. If we were frozen or cut off after `knownAt`, another process
 * may have taken us for dead and the request for lost, or a person may have cancelled it, so we look.
 */
async function holdsClaim(
  runtime: Runtime,
  session: Session,
  task: SentTask,
  knownAt: number,
): Promise<boolean> {
  const { lease, store, sessions } = runtime;
  let checkedAt = knownAt;
  while (session.run.request?.ticket === task.ticket && task.abort.signal.reason !== HANDOVER) {
    if (lease.heldSince(checkedAt)) return true;
    await lease.renewed();
    checkedAt = performance.now();
    await store.persist(() => sessions.inTurn(session.run.header.id, () => catchUp(runtime, session)));
  }
  return false;
}

function outcomeOfError({ log }: Runtime, task: SentTask, run: string, error: unknown): Outcome {
  const failure = failureFrom(error);
  if (failure) return failure;
  if (!task.abort.signal.aborted) log.error({ err: error, run }, 'An action failed unexpectedly');
  return { kind: 'unknown', error: msg('engine.internalFault') };
}
