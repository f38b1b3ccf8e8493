import { setTimeout as sleep } from 'node:timers/promises';
import type { Notes } from '../core/chat-notes.ts';
import { digestOf } from '../core/digest.ts';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import type { Reply, Speaker } from './contract.ts';
import { NO_REPLY } from './replies/notice.ts';

interface Keeper {
  notes: Notes;
  speaker: Speaker;
  view: { now: number };
}

interface Kept<Value> {
  owner?: string;
  expiresAt: number;
  value: Value;
}

const LIFE_SECONDS = 30 * 60;
/** How long a second delivery waits for the first, which may still be under way. */
const FIRST_DELIVERY_MS = 1000;
const LOOK_EVERY_MS = 100;

/** The same for every delivery of one command or press. */
export function eventKey({ channel, id, eventId }: Speaker): string {
  return digestOf(channel.service, id, eventId);
}

/**
 * For words that name no attempt, as a second delivery would land on whatever waits by then. If the first
 * never ended, as when its process died, the person is told to look rather than left to trust it.
 */
export async function once({ notes, speaker }: Keeper, act: () => Promise<Reply>): Promise<Reply> {
  const key = eventKey(speaker);
  if (await notes.add(`begun:${key}`, '')) return act().finally(() => notes.add(`ended:${key}`, ''));
  for (let waited = 0; waited < FIRST_DELIVERY_MS; waited += LOOK_EVERY_MS) {
    if ((await notes.get(`ended:${key}`)) !== undefined) return NO_REPLY;
    await sleep(LOOK_EVERY_MS);
  }
  throw new Refusal('conflict', msg('chat.faultCheckStatus'));
}

/** Keeps what a confirmation stands for, which may be too large for its buttons. Gives the note's id. */
export async function keep(
  { notes, speaker, view }: Keeper,
  kind: 'draft' | 'comment',
  value: unknown,
): Promise<string> {
  const text = JSON.stringify({ owner: speaker.email, expiresAt: view.now + LIFE_SECONDS * 1000, value });
  // Made of the value too, so that a redelivery can't show one thing and find another kept.
  const id = digestOf(eventKey(speaker), value);
  await notes.add(`${kind}:${id}`, text);
  return id;
}

export async function recall<Value>(
  { notes, speaker, view }: Keeper,
  kind: 'draft' | 'comment',
  id: string,
): Promise<Value> {
  const text = await notes.get(`${kind}:${id}`);
  const kept: Kept<Value> | undefined = text === undefined ? undefined : JSON.parse(text);
  if (kept && kept.owner !== speaker.email) throw new Refusal('forbidden', msg('chat.notYours'));
  if (!kept || kept.expiresAt <= view.now)
    throw new Refusal('conflict', msg('chat.expired', { seconds: LIFE_SECONDS }));
  return kept.value;
}
