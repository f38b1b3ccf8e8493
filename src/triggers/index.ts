import type { Router } from 'express';
import { isDuplicate } from '../store/insert.ts';
import { hookRouter } from './alerts/hooks.ts';
import { decidePending } from './firings.ts';
import { sendHandovers } from './handovers.ts';
import { matchChannelEvents } from './incidents.ts';
import { createLanes } from './lanes.ts';
import { mcpRouter } from './mcp/router.ts';
import type { TriggerOptions } from './options.ts';
import { showDueProposals } from './proposal-cards.ts';
import { storeDueTicks } from './schedules.ts';

/** Everything here is stored first and acted on from the store, so the sweep finishes what a crash cut short. */
export interface TriggerWork {
  routers: Router[];
  /** Does all that is due. Never rejects. */
  sweep(): Promise<void>;
  /** Call it before starting Agenda. */
  start(): Promise<void>;
  stop(): Promise<void>;
}

const JOB = 'triggers';
/** For a pass that waits on a chat service, a lock or a database that is down. */
const GRACE_MS = 3000;

export function createTriggerWork(options: TriggerOptions): TriggerWork {
  const { agenda, firings, log } = options;
  const { open, close } = createLanes(log);
  const storeTicks = open('ticks', () => storeDueTicks(options));
  const matchChannels = open('channels', (closing) => matchChannelEvents(options, closing));
  const findPending = open('pending', firings.triggersWithPending);
  const decide = open('firings', (closing, trigger) => decidePending(options, trigger, closing));
  const showProposals = open('proposals', (closing) => showDueProposals(options, closing));
  const handOver = open('handovers', (closing) => sendHandovers(options, closing));

  async function actOn(triggers: string[] = []): Promise<void> {
    await Promise.all(triggers.map((trigger) => decide(trigger)));
    await Promise.all([showProposals(), handOver()]);
  }

  /** With nothing to do, it is one read for each kind of work. Channels go apart, so a slow chat service delays no tick. */
  async function sweep(): Promise<void> {
    const actOnPending = (): Promise<void> => findPending().then(actOn);
    await Promise.all([
      storeTicks().then(actOnPending),
      matchChannels().then((hasMatched) => (hasMatched ? actOnPending() : undefined)),
    ]);
  }

  return {
    routers: [hookRouter(options, (trigger) => void actOn([trigger])), mcpRouter(options)],
    sweep,
    async start() {
      // The job doesn't wait for the work: one that outlived its lock would be started again.
      agenda.define(JOB, async () => void sweep(), { concurrency: 1, removeOnComplete: false });
      await agenda.every(options.sweepMs, JOB).catch((error: unknown) => {
        if (!isDuplicate(error)) throw error;
      });
    },
    stop: () => close(GRACE_MS),
  };
}
