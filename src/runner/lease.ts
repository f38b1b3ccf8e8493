import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Log } from '../core/log.ts';
import type { Heartbeats } from '../store/heartbeats.ts';
import type { Timing } from './options.ts';

/** This process's proof of life, and its judgement of the others'. Times are `performance.now()`. */
export interface Lease {
  processId: string;
  start(): Promise<void>;
  /** Whether no other process can have taken this one for dead at any time since then. */
  heldSince(time: number): boolean;
  renewed(): Promise<unknown>;
  isDead(processId: string): Promise<boolean>;
  /** Lets the others take over at once. */
  release(): Promise<void>;
}

export function createLease(heartbeats: Heartbeats, timing: Timing, log: Log): Lease {
  const processId = randomUUID();
  const events = new EventEmitter().setMaxListeners(0);
  // We doubt ourselves well before anyone else may.
  const trustedFor = (timing.deadAfter * 2) / 3;
  let unbrokenSince = Infinity;
  let lastBeat = -Infinity;
  let beating: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;

  async function beat(): Promise<void> {
    const sentAt = performance.now();
    await heartbeats.beat(processId);
    if (performance.now() - lastBeat >= trustedFor) unbrokenSince = performance.now();
    lastBeat = sentAt;
    events.emit('beat');
  }

  function heldSince(time: number): boolean {
    return unbrokenSince <= time && performance.now() - lastBeat < trustedFor;
  }

  return {
    processId,
    heldSince,
    renewed: () => once(events, 'beat'),

    async start() {
      await beat();
      timer = setInterval(() => {
        beating ??= beat()
          .catch((error: unknown) => log.warn({ err: error }, 'A heartbeat failed'))
          .finally(() => {
            beating = undefined;
          });
      }, timing.heartbeat);
    },

    async isDead(other) {
      const silence = await heartbeats.silence(other);
      // Silence counts only while we were heard ourselves, or an outage would make everyone dead.
      return (
        silence === undefined ||
        (silence >= timing.deadAfter && heldSince(performance.now() - timing.deadAfter))
      );
    },

    async release() {
      clearInterval(timer);
      await beating;
      lastBeat = -Infinity;
      await heartbeats.remove(processId);
    },
  };
}
