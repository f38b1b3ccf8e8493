import { cardId } from '../store/outbox.ts';
import { type Job, jobsOf } from './jobs.ts';
import type { Carrier, Runtime } from './options.ts';

/** A service's jobs that have not been begun, as last read. */
export interface Backlog {
  jobs: Set<Job>;
  /** Until then it is worked through, and not read again. */
  keepUntil: number;
}

/** Reading all of a long backlog again after every call would make its cost quadratic. */
const KEEP_MS_PER_MESSAGE = 0.5;
const SHORT_BACKLOG = 200;

/** `busy` names the messages that are in flight: they may end while we read, and we would see them as they were. */
export async function readBacklog(
  { outbox }: Runtime,
  { service, find }: Carrier,
  busy: ReadonlySet<string>,
): Promise<Backlog> {
  const owed = await outbox.owed(service);
  const notices = owed.filter(({ subject }) => subject.kind !== 'card');
  const cards = await outbox.byIds([...new Set(notices.map(({ thread }) => cardId(thread)))]);
  const ours = cards.filter((card) => card.service === service);
  const jobs = jobsOf(owed, ours, find !== undefined).filter(({ message }) => !busy.has(message._id));
  const keepUntil = Date.now() + (owed.length - SHORT_BACKLOG) * KEEP_MS_PER_MESSAGE;
  return { jobs: new Set(jobs), keepUntil };
}
