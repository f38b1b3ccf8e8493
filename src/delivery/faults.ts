import type { NewMessage, OutboxMessage } from '../store/outbox.ts';
import { toAdminsInstead } from './announce.ts';
import { undelivered } from './follower.ts';
import type { Job } from './jobs.ts';
import { type Runtime, retirement } from './options.ts';
import type { TransportError } from './transport.ts';

/** A message that keeps vanishing is being removed on purpose. */
const MOST_LOSSES = 10;
const UNPOSTED = { posted: undefined, markedAt: undefined, shown: undefined };

/** Stores what follows from a failed call. Gives the fault back if all there is to do is to wait. */
export async function recover(
  runtime: Runtime,
  job: Job,
  error: TransportError,
  digest: string,
): Promise<TransportError | undefined> {
  const { outbox, log } = runtime;
  const { message, call } = job;
  const { fault } = error;
  const isFind = call !== undefined && 'find' in call;
  // Most people, and most channels' names, are on only one of the chat services.
  const isGuess = message.to.kind === 'person' || (message.tries ?? []).length > 1;
  const isQuiet = fault === 'unreachable' && isGuess && message.service !== 'mail';
  log[isQuiet ? 'debug' : 'warn'](
    { err: error, message: message._id },
    fault === 'unreachable'
      ? "A message can't be delivered where it was addressed"
      : 'A message was not sent',
  );

  if (fault === 'unavailable' || (fault === 'rate_limited' && isFind)) return error;
  if (fault === 'rate_limited' || isFind) {
    // A search that can't be made finds nothing; the post that follows shows what is wrong.
    await outbox.advance(message, { markedAt: undefined });
    return isFind ? undefined : error;
  }
  if (fault === 'gone') await replace(runtime, job);
  else if (fault === 'unreachable') await divert(runtime, job);
  else if (message.refused === digest) await giveUp(runtime, message);
  else await outbox.advance(message, { markedAt: undefined, refused: digest });
  return undefined;
}

/** A card is tried again when its run next has news; anything else is dropped. */
export async function giveUp(runtime: Runtime, message: OutboxMessage): Promise<undefined> {
  await runtime.outbox.advance(message, { markedAt: undefined, expiresAt: retirement(runtime) }, 'sent');
}

/** The message, or the card that it was to go under, has been deleted: that one is posted again. */
async function replace(runtime: Runtime, { message, card }: Job): Promise<void> {
  const losses = (message.losses ?? 0) + 1;
  if (losses > MOST_LOSSES) return giveUp(runtime, message);
  if (!message.posted && message.to.kind === 'thread' && card)
    await runtime.outbox.advance(card, UNPOSTED, 'owed');
  await runtime.outbox.advance(message, { ...UNPOSTED, losses });
}

/** A run whose channel is closed to the bot goes on with its starter, in private. Other losses are reported. */
async function divert(runtime: Runtime, { message, card }: Job): Promise<void> {
  const { outbox, store } = runtime;
  const { to, subject, posted } = message;
  const root = subject.kind === 'card' ? message : to.kind === 'thread' && !posted ? card : undefined;
  const starter = root && !root.divertedTo && (await store.reader.read(root.run))?.run.header.startedBy;
  if (root && starter && starter.kind === 'person') {
    await outbox.advance(root, { ...UNPOSTED, divertedTo: starter.id }, 'owed');
    if (root !== message) await outbox.advance(message, UNPOSTED);
    return;
  }
  // Marked before its fellows are looked at, so that of two that fail together, one sees both.
  const marked = await outbox.advance(message, { unreachable: true });
  if (!marked) return;
  const notices = root || !posted ? await reportOf(runtime, root ?? message) : [];
  if (notices.length > 0) await outbox.owe({ notices });
  await giveUp(runtime, marked);
}

/** Nothing, while another service has the channel or may yet turn out to. */
async function reportOf(runtime: Runtime, lost: OutboxMessage): Promise<NewMessage[]> {
  const { _id, to, subject, tries = [] } = lost;
  if (to.kind !== 'channel') return [];
  if ((await runtime.outbox.byIds(tries)).some(({ unreachable }) => !unreachable)) return [];
  if (subject.kind === 'announcement') return toAdminsInstead(runtime, lost, to.channel);
  const pinned = await runtime.store.reader.read(lost.run);
  if (!pinned) return [];
  const hasThread = subject.kind !== 'card' && pinned.run.header.channel !== undefined;
  return undelivered(runtime, pinned, { id: tries.toSorted()[0] ?? _id, channel: to.channel, hasThread });
}
