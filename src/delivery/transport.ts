import type { ChatService } from '../core/address.ts';
import type { Card } from '../views/card.ts';

/** A message that has been posted, in its service's own ids. */
export interface Posted {
  channel: string;
  id: string;
  /** The id of the message that it replies to. */
  thread?: string;
}

export type Destination =
  /** A channel's id, or its name as a runbook's author writes it (`#ops`). */
  | { channel: string }
  /** A reply under a message. With `broadcast`, it shows in the channel too. */
  | { under: Posted; broadcast?: boolean }
  /** A private message, by e-mail address, about something in this project. */
  | { person: string; project: string };

/** At most `limit` calls with this key in any `windowMs`. */
export interface RateRule {
  key: string;
  limit: number;
  windowMs: number;
}

/** One chat service, as the publisher needs it. It never retries; it rejects with a `TransportError`. */
export interface Transport {
  service: ChatService;
  /** `key` is ours for this one message, and is stored with it where the service allows. */
  post(to: Destination, card: Card, key: string): Promise<Posted>;
  update(message: Posted, card: Card): Promise<void>;
  /** Looks for a post whose reply was lost. A service without history has none, and may show it twice. */
  find?(to: Destination, key: string, since: number): Promise<Posted | undefined>;
  /** Takes back a post that turned out to be a double. A service that posts each key once has none. */
  remove?(message: Posted): Promise<void>;
  /** Where a person can open the message. */
  linkTo?(message: Posted): string | undefined;
  rates(call: { post: Destination } | { update: Posted } | { find: Destination }): RateRule[];
}

export type TransportFault =
  | 'rate_limited'
  /** An outage, or a lost reply: the call may have taken effect. */
  | 'unavailable'
  /** The message, or the one to reply under, has been deleted. */
  | 'gone'
  /** There is no such channel or person on this service, or the bot may not write there. */
  | 'unreachable'
  /** The service won't take this card. */
  | 'rejected';

export class TransportError extends Error {
  readonly fault: TransportFault;
  readonly retryAfterMs?: number;

  constructor(fault: TransportFault, options: { cause?: unknown; retryAfterMs?: number } = {}) {
    super(`Chat call failed: ${fault}`, { cause: options.cause });
    this.name = 'TransportError';
    this.fault = fault;
    this.retryAfterMs = options.retryAfterMs;
  }
}
