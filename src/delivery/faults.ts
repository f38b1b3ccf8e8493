import type { RunHeader } from '../engine/header.ts';
import type { OutboxMessage } from '../store/outbox.ts';
import { undelivered } from './follower.ts';
import type { Job } from './jobs.ts';
import type { Runtime } from './options.ts';
import type { TransportError } from './transport.ts';

/** A message that keeps vanishing is being removed on purpose. */
const MOST_LOSSES = 10;
const DAY_MS = 86_400_000;
const UNPOSTED = { posted: undefined, markedAt: undefined, shown: undefined };

/** Stores what follows from a failed call. Gives the fault back if all there is to do is to wait. */
export async function recover(
  runtime: Runtime,
  job: Job,
  error: TransportError,
  { header, digest }: { header: RunHeader; digest: string },
): Promise<TransportError | undefined> {
  const { outbox, log } = runtime;
  const { message, call } = job;
  const { fault } = error;
  const isFind = call !== undefined && 'find' in call;
  const isQuiet = fault === 'unreachable' && message.to.kind === 'person';
  log[isQuiet ? 'debug' : 'warn'](
    { err: error, service: message.service, message: message._id },
    'A chat call failed',
  );

  if (fault === 'unavailable' || (fault === 'rate_limited' && isFind)) return error;
  if (fault === 'rate_limited' || isFind) {
    // A search that can't be made finds nothing; the post that follows shows what is wrong.
    await outbox.advance(message, { markedAt: undefined });
    return isFind ? undefined : error;
  }
  if (fault === 'gone') await replace(runtime, job);
  else if (fault === 'unreachable') await divert(runtime, job, header);
  else if (message.refused === digest) await giveUp(runtime, message);
  else await outbox.advance(message, { markedAt: undefined, refused: digest });
  return undefined;
}

/** A card is tried again when its run next has news; anything else is dropped. */
export async function giveUp(runtime: Runtime, message: OutboxMessage): Promise<undefined> {
  await runtime.outbox.advance(message, { markedAt: undefined, expiresAt: retirement(runtime) }, 'sent');
}

export function retirement({ retentionDays }: Runtime): Date {
  return new Date(Date.now() + retentionDays * DAY_MS);
}

/** The message, or the card that it was to go under, has been deleted: that one is posted again. */
async function replace(runtime: Runtime, { message, card }: Job): Promise<void> {
  const losses = (message.losses ?? 0) + 1;
  if (losses > MOST_LOSSES) return giveUp(runtime, message);
  if (!message.posted && message.to.kind === 'thread' && card)
    await runtime.outbox.advance(card, UNPOSTED, 'owed');
  await runtime.outbox.advance(message, { ...UNPOSTED, losses });
}

/** A run whose channel is closed to the bot goes on with its starter, in private. */
async function divert(runtime: Runtime, { message, card }: Job, header: RunHeader): Promise<void> {
  const { outbox } = runtime;
  const { to, subject, posted } = message;
  const root = subject.kind === 'card' ? message : to.kind === 'thread' && !posted ? card : undefined;
  if (root && !root.divertedTo && header.startedBy.kind === 'person') {
    await outbox.advance(root, { ...UNPOSTED, divertedTo: header.startedBy.id }, 'owed');
    if (root !== message) await outbox.advance(message, UNPOSTED);
    return;
  }
  const notices =
    !root && !posted && to.kind === 'channel' ? undelivered(header, message._id, to.channel) : [];
  if (notices.length > 0) await outbox.owe({ notices });
  await giveUp(runtime, message);
}
