import { digestOf } from '../core/digest.ts';
import type { Schedule } from '../definition/schema/trigger.ts';
import { tickAfter } from '../services/triggers/cron.ts';
import { forgottenAt, TOO_LATE_MS, type TriggerOptions } from './options.ts';

/**
 * Stores a firing for each schedule that is due, and only then moves it on. A tick's time makes its id, so
 * processes that race store it once. No job holds a timetable, so an edit leaves no old tick behind.
 */
export async function storeDueTicks(options: TriggerOptions): Promise<void> {
  const { triggers, firings, clock } = options;
  const now = clock();
  for (const trigger of await triggers.dueSchedules(now)) {
    const { id, settings, nextTickAt } = trigger;
    if (settings.type !== 'schedule' || nextTickAt === undefined) continue;
    const { due, next } = ticksUntil(settings, nextTickAt, now);
    for (const at of due) {
      const time = new Date(at).toISOString();
      await firings.add({
        id: digestOf(id, at),
        trigger: id,
        at,
        label: time,
        outcome: 'pending',
        expiresAt: forgottenAt(options),
        occasion: { facts: { type: 'schedule', scheduled_for: time } },
      });
    }
    await triggers.moveTick(trigger, next);
  }
}

/** Of the ticks that are too old, the first, to be reported; of the others, the last, to be run. */
function ticksUntil(schedule: Schedule, first: number, now: number): { due: number[]; next: number } {
  const isTooOld = now - first > TOO_LATE_MS;
  const recent: number[] = [];
  let next = isTooOld ? tickAfter(schedule, now - TOO_LATE_MS) : first;
  for (; next <= now; next = tickAfter(schedule, next)) recent.push(next);
  return { due: [...(isTooOld ? [first] : []), ...recent.slice(-1)], next };
}
