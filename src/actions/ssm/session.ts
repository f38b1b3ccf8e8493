import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../../core/clock.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Message } from '../../text/message.ts';
import { HANDOVER } from '../action.ts';
import { describeError } from '../aws/errors.ts';
import type { SsmApi } from './api.ts';

/** The milliseconds to wait before asking SSM again, after `round` earlier waits. */
export type Backoff = (round: number) => number;

/** What every part of one task shares. */
export interface Session {
  api: SsmApi;
  clock: Clock;
  backoff: Backoff;
  signal: AbortSignal;
  /** The task's key, which marks its commands. */
  comment: string;
  timeoutSeconds: number;
}

const TRIES = 7;

/** Most commands end within a second or two. The jitter keeps a fleet's polls apart. */
export const defaultBackoff: Backoff = (round) =>
  Math.min(200 * 1.8 ** round, 5000) * (1 - Math.random() / 5);

export function isHandedOver({ signal }: Pick<Session, 'signal'>): boolean {
  return signal.reason === HANDOVER;
}

/** An abort cuts the wait short, once: the calls that wind a task down are still spaced out. */
export async function pause({ backoff, signal }: Session, round: number): Promise<void> {
  await sleep(backoff(round), undefined, signal.aborted ? {} : { signal }).catch(() => undefined);
}

export async function retrying<Result>(
  session: Session,
  shouldRetry: (error: unknown) => boolean,
  call: () => Promise<Result>,
  beforeRetry?: () => Promise<void>,
): Promise<Result> {
  for (let round = 0; ; round++) {
    try {
      return await call();
    } catch (error) {
      if (round + 1 >= TRIES || !shouldRetry(error)) throw error;
      await pause(session, round);
      await beforeRetry?.();
      if (session.signal.aborted) throw error;
    }
  }
}

export function reasonOf(error: unknown): Message | string {
  return error instanceof Refusal ? error.reason : describeError(error);
}
