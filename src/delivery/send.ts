import { mongo } from 'mongoose';
import { digestOf } from '../core/digest.ts';
import { type OutboxMessage, type Progress, postKey } from '../store/outbox.ts';
import type { Card } from '../views/card.ts';
import { shortForm } from '../views/fit.ts';
import { type Composed, compose } from './compose.ts';
import { giveUp, recover } from './faults.ts';
import type { Call, Job } from './jobs.ts';
import { type Carrier, type Runtime, retirement } from './options.ts';
import { type Posted, TransportError } from './transport.ts';

/** A transport, with the publisher's last word before a call: false if it has lost its lease. */
export interface Line {
  transport: Carrier;
  permit(): Promise<boolean>;
}

/** The service's clock may be behind ours. */
const SKEW_MS = 60_000;

/** Takes a message one call further. Gives the fault if the same call is to be made again later. */
export async function send(runtime: Runtime, line: Line, job: Job): Promise<TransportError | undefined> {
  const { outbox, store } = runtime;
  const { message, call } = job;
  if (message.posted && !line.transport.update) return giveUp(runtime, message);
  const composed = call && (await composeOrLog(runtime, line, job));
  if (!call || !composed || isMoot(message, call, composed)) return giveUp(runtime, message);

  const full = digestOf(composed.card);
  const card = message.refused === full ? shortForm(composed.card) : composed.card;
  const shown = digestOf(card);
  const mayChange = composed.state === 'open' && line.transport.update !== undefined;
  const done = { shown, expiresAt: mayChange ? undefined : retirement(runtime) };
  if ('update' in call && shown === message.shown) {
    await outbox.advance(message, done, 'sent');
    return undefined;
  }

  const marked = await outbox.advance(message, markFor(call, shown));
  if (!marked || !(await line.permit())) return undefined;
  const result = await perform(line.transport, call, card, marked).catch(asTransportError);
  if (result instanceof TransportError) {
    const fault = await recover(runtime, { ...job, message: marked }, result, full);
    // The update may have taken effect all the same.
    if (fault?.fault === 'unavailable' && 'update' in call)
      await conclude(runtime, line.transport, marked, {}, 'owed');
    return fault;
  }

  // A post that was found may show an older state, so it stays owed until that has been compared.
  if ('find' in call) await store.persist(() => outbox.advance(marked, arrival(marked, result), 'owed'));
  else {
    const learnt = { ...done, shownAt: Date.now(), ...(result && arrival(marked, result)) };
    await conclude(runtime, line.transport, marked, learnt, 'sent');
  }
  return undefined;
}

/**
 * If another publisher took over during the call, as when this process was frozen, our update may have
 * overwritten its newer one and our post may be a double. That is taken back, and the message is checked again.
 */
async function conclude(
  { store, outbox, log }: Runtime,
  transport: Carrier,
  marked: OutboxMessage,
  learnt: Progress,
  state: 'sent' | 'owed',
): Promise<void> {
  if ((await store.persist(() => outbox.advance(marked, learnt, state))) || !transport.update) return;
  const { posted } = learnt;
  const [stored] = posted ? await store.persist(() => outbox.byIds([marked._id])) : [];
  if (posted && !stored?.posts?.includes(postKey(posted.channel, posted.id))) {
    await transport
      .remove?.(posted)
      .catch((err: unknown) => log.warn({ err, message: marked._id }, 'A message may show twice'));
  }
  await store.persist(() => outbox.doubt(marked._id));
}

/** A message that can't be made would hold up its thread for ever. Only the database's faults are worth a wait. */
function composeOrLog(
  runtime: Runtime,
  { transport }: Line,
  { message, card }: Job,
): Promise<Composed | undefined> {
  const link = message.to.kind !== 'thread' && card?.posted ? transport.linkTo?.(card.posted) : undefined;
  return compose(runtime, message, link).catch((error: unknown) => {
    if (error instanceof mongo.MongoError) throw error;
    runtime.log.error({ err: error, message: message._id }, 'A message could not be made');
    return undefined;
  });
}

/** Nobody is called to what has been dealt with. The thread, being the run's record, still gets it once. */
function isMoot({ to, posts }: OutboxMessage, call: Call, { state }: Composed): boolean {
  return state === 'resolved' && 'post' in call && (to.kind !== 'thread' || posts !== undefined);
}

/** What must be stored before a call, in case we never learn how it went. */
function markFor(call: Call, shown: string): Progress {
  if ('post' in call) return { markedAt: Date.now(), shown };
  return 'update' in call ? { shown: undefined } : {};
}

async function perform(
  transport: Carrier,
  call: Call,
  card: Card,
  message: OutboxMessage,
): Promise<Posted | undefined> {
  const key = digestOf(message._id, message.posts?.length ?? 0);
  if ('post' in call) return transport.post(call.post, card, key);
  if ('find' in call) return transport.find?.(call.find, key, (message.markedAt ?? 0) - SKEW_MS);
  await transport.update?.(call.update, card);
  return undefined;
}

function arrival({ posts = [] }: OutboxMessage, posted: Posted | undefined): Progress {
  if (!posted) return { markedAt: undefined };
  return { markedAt: undefined, posted, posts: [...posts, postKey(posted.channel, posted.id)] };
}

function asTransportError(cause: unknown): TransportError {
  return cause instanceof TransportError ? cause : new TransportError('unavailable', { cause });
}
