import { cardId, type OutboxMessage } from '../store/outbox.ts';
import type { Destination, Posted } from './transport.ts';

export type Call = { post: Destination } | { update: Posted } | { find: Destination };

/** The next thing to do for a message. */
export interface Job {
  message: OutboxMessage;
  /** The card of its run, if that is on this service. */
  card?: OutboxMessage;
  /** Absent for a reply whose card was kept back or could be posted nowhere. */
  call?: Call;
  /** The channel or person that it goes to. */
  place: string;
  /** It needs a person, or something behind it in its thread does. */
  urgent: boolean;
}

/** Cards take turns, and each round of at most this many lets in one update of another message. */
export const CARDS_PER_ROUND = 5;

/** What can be done now: every update, and the first post that is owed in each conversation. */
export function jobsOf(
  owed: readonly OutboxMessage[],
  cards: readonly OutboxMessage[],
  canFind: boolean,
): Job[] {
  const byId = new Map([...cards, ...owed].map((message) => [message._id, message]));
  // The cards were read a moment later. One that fell due meanwhile must still go before its thread.
  const due = [...byId.values()].filter(({ owedAt }) => owedAt !== undefined);
  const jobs: Job[] = [];
  const heads = new Map<string, Job>();
  const isCard = ({ subject }: OutboxMessage): number => Number(subject.kind === 'card');
  for (const message of due.toSorted((a, b) => isCard(b) - isCard(a) || a.order - b.order)) {
    const conversation = conversationOf(message);
    const head = message.posted ? undefined : heads.get(conversation);
    if (head) {
      head.urgent ||= message.urgent;
      continue;
    }
    const job = jobOf(message, byId.get(cardId(message.thread)), canFind);
    if (!message.posted) heads.set(conversation, job);
    jobs.push(job);
  }
  return jobs;
}

/**
 * What needs a person, then new cards, then other posts, then updates. Within each, the longest owed goes
 * first; among cards, the longest unchanged. `round` holds the cards that have had their turn.
 */
export function inTurn(jobs: readonly Job[], round: ReadonlySet<string>): Job[] {
  const rankOf = ({ message, urgent }: Job): number => {
    const isCard = message.subject.kind === 'card';
    if (!message.posted) return urgent ? 0 : isCard ? 1 : 2;
    if (!isCard) return 5;
    if (urgent) return 3;
    return round.size >= CARDS_PER_ROUND || round.has(message._id) ? 6 : 4;
  };
  const since = ({ message: { subject, posted, shownAt, owedAt } }: Job): number =>
    (subject.kind === 'card' && posted ? shownAt : owedAt) ?? 0;
  return jobs.toSorted((a, b) => rankOf(a) - rankOf(b) || since(a) - since(b));
}

function jobOf(message: OutboxMessage, card: OutboxMessage | undefined, canFind: boolean): Job {
  const { posted, markedAt, urgent } = message;
  if (posted) return { message, card, urgent, call: { update: posted }, place: posted.channel };
  const to = destinationOf(message, card);
  if (!to) return { message, card, urgent, place: message._id };
  const place = 'under' in to ? to.under.channel : 'channel' in to ? to.channel : to.person;
  return {
    message,
    card,
    urgent,
    place,
    call: canFind && markedAt !== undefined ? { find: to } : { post: to },
  };
}

function destinationOf(
  { to, divertedTo, project }: OutboxMessage,
  card?: OutboxMessage,
): Destination | undefined {
  if (to.kind === 'thread') return card?.posted && { under: card.posted, broadcast: to.broadcast };
  if (to.kind === 'person') return { person: to.person, project };
  return divertedTo ? { person: divertedTo, project } : { channel: to.channel };
}

/** Posts with the same one keep their order. A card is the first post of its thread. */
function conversationOf({ thread, subject, to }: OutboxMessage): string {
  if (subject.kind === 'card' || to.kind === 'thread') return thread;
  return `${thread} ${to.kind === 'person' ? to.person : to.channel}`;
}
