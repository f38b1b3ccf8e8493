import { createHash } from 'node:crypto';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import type { Speaker } from './contract.ts';

/** What chat remembers between two messages, for all processes. */
export interface Notes {
  /** False, and nothing changes, if there is a note with this id. */
  add(id: string, text: string): Promise<boolean>;
  get(id: string): Promise<string | undefined>;
}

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

/** The same for every delivery of one command or press. */
export function eventKey({ channel, id, eventId }: Speaker): string {
  return createHash('sha256')
    .update(JSON.stringify([channel.service, id, eventId]))
    .digest('base64url');
}

export function isFirstDelivery({ notes, speaker }: Keeper): Promise<boolean> {
  return notes.add(`seen:${eventKey(speaker)}`, '');
}

/** Keeps what a confirmation stands for, which may be too large for its buttons. Gives the note's id. */
export async function keep(
  { notes, speaker, view }: Keeper,
  kind: 'draft' | 'comment',
  value: unknown,
): Promise<string> {
  const text = JSON.stringify({ owner: speaker.email, expiresAt: view.now + LIFE_SECONDS * 1000, value });
  // Made of the value too, so that a redelivery can't show one thing and find another kept.
  const id = createHash('sha256').update(eventKey(speaker)).update(JSON.stringify(value)).digest('base64url');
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
