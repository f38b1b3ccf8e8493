import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/refusal.ts';
import { ExpressionError, holds } from '../expression/index.ts';
import { runWithKey } from '../services/runs/start.ts';
import { scopeOf } from '../services/triggers/expressions.ts';
import type { Outcome, PendingFiring, Verdict } from '../store/firings.ts';
import type { TriggerRecord } from '../store/triggers.ts';
import { msg } from '../text/message.ts';
import { act, runKeyOf } from './act.ts';
import { MINUTE, TOO_LATE_MS, type TriggerOptions } from './options.ts';
import { reportTrouble } from './trouble.ts';

/** For each trigger, across all processes. */
export const ALERTS_PER_MINUTE = 60;

const BATCH = 200;
const STORM_PAUSE_MS = 500;
const ACTED: readonly Outcome[] = ['started', 'offered', 'handed_over'];
/** A start that fails is work too, so it counts towards the rate. */
const TRIED: readonly Outcome[] = [...ACTED, 'failed'];

/** One process at a time decides a trigger's firings, so that its rate and cooldown are exact. */
export function inTurn<Result>(
  { editLock }: TriggerOptions,
  trigger: string,
  work: () => Promise<Result>,
): Promise<Result> {
  return editLock(`trigger:${trigger}`, work);
}

/** Decides what a trigger has pending, oldest first. All that it does is safe to do again after a crash. */
export async function decidePending(
  options: TriggerOptions,
  id: string,
  closing: AbortSignal,
): Promise<void> {
  while (!closing.aborted) {
    const { isFull, isStorm } = await inTurn(options, id, () => decideBatch(options, id, closing));
    if (isFull) continue;
    // Fewer, larger batches leave the process free to acknowledge alerts.
    if (isStorm) await sleep(STORM_PAUSE_MS, undefined, { signal: closing });
    return;
  }
}

async function decideBatch(
  options: TriggerOptions,
  id: string,
  closing: AbortSignal,
): Promise<{ isFull: boolean; isStorm: boolean }> {
  const { firings } = options;
  const [batch, trigger] = await Promise.all([firings.pending(id, BATCH), options.triggers.get(id)]);
  if (!batch[0]) return { isFull: false, isStorm: false };
  let tried = await firings.count({ trigger: id, outcomes: TRIED, since: batch[0].at - MINUTE });
  const passedOver: [PendingFiring, Verdict][] = [];
  for (const firing of batch) {
    if (closing.aborted) break;
    const verdict = await decide(options, trigger, firing, tried).catch(failure);
    if (TRIED.includes(verdict.outcome)) tried += 1;
    // At once, as the next firing's cooldown depends on it.
    if (ACTED.includes(verdict.outcome)) await firings.settle(firing.id, verdict);
    else passedOver.push([firing, verdict]);
  }
  if (trigger) await reportTrouble(options, trigger, passedOver);
  await Promise.all(passedOver.map(([firing, verdict]) => firings.settle(firing.id, verdict)));
  return { isFull: batch.length === BATCH, isStorm: tried >= ALERTS_PER_MINUTE };
}

async function decide(
  options: TriggerOptions,
  trigger: TriggerRecord | undefined,
  firing: PendingFiring,
  tried: number,
): Promise<Verdict> {
  const { at, fingerprint, occasion } = firing;
  if (!trigger?.settings.enabled || trigger.settings.type !== occasion.facts.type)
    return { outcome: 'dropped' };
  const { id, project, settings } = trigger;
  const now = options.clock();
  if (now - at > TOO_LATE_MS) {
    const started = await runWithKey(options, project, runKeyOf(firing));
    if (started) return { outcome: 'started', runId: started.run.header.id };
    return { outcome: 'missed', reason: msg('triggers.missed', { seconds: TOO_LATE_MS / 1000 }) };
  }
  if (settings.type === 'alert') {
    if (settings.when && !holds(settings.when, scopeOf(occasion.facts, now))) return { outcome: 'filtered' };
    if (tried >= ALERTS_PER_MINUTE)
      return { outcome: 'held_by_rate', reason: msg('triggers.storm', { limit: ALERTS_PER_MINUTE }) };
    const recent = { trigger: id, fingerprint, outcomes: ACTED, since: at - settings.cooldown * 1000 };
    if (settings.cooldown > 0 && (await options.firings.count(recent)) > 0)
      return { outcome: 'held_by_cooldown' };
  }
  return act(options, trigger, firing);
}

function failure(error: unknown): Verdict {
  if (error instanceof Refusal) return { outcome: 'failed', reason: error.reason };
  if (!(error instanceof ExpressionError)) throw error;
  return { outcome: 'failed', reason: msg('triggers.expressionFailed', { reason: error.reason }) };
}
