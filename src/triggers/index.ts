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

export function createTriggerWork(options: TriggerOptions): TriggerWork {
  const { agenda, firings, log } = options;
  const { run, closing, close } = createLanes(log);

  const followUp = (): Promise<unknown> =>
    Promise.all([
      run('proposals', () => showDueProposals(options)),
      run('handovers', () => sendHandovers(options, closing)),
    ]);
  const decide = (trigger: string): Promise<void> =>
    run(trigger, () => decidePending(options, trigger, closing));

  /** Nothing waits for another kind of work, so a slow chat service or webhook delays no tick. */
  async function decideAfter(lane: string, store: () => Promise<void>): Promise<void> {
    await run(lane, store);
    const pending = closing.aborted ? [] : await firings.triggersWithPending().catch(leaveToNextSweep);
    await Promise.all(pending.map(decide));
    await followUp();
  }

  function leaveToNextSweep(err: unknown): string[] {
    log.warn({ err }, 'Could not read which triggers have firings pending');
    return [];
  }

  async function sweep(): Promise<void> {
    await Promise.all([
      decideAfter('ticks', () => storeDueTicks(options)),
      decideAfter('channels', () => matchChannelEvents(options, closing)),
    ]);
  }

  return {
    routers: [hookRouter(options, (trigger) => void decide(trigger).then(followUp)), mcpRouter(options)],
    sweep,
    async start() {
      // The job doesn't wait for the work: one that outlived its lock would be started again.
      agenda.define(JOB, async () => void sweep(), { concurrency: 1, removeOnComplete: false });
      await agenda.every(options.sweepMs, JOB).catch((error: unknown) => {
        if (!isDuplicate(error)) throw error;
      });
    },
    stop: close,
  };
}
