import { CronExpressionParser } from 'cron-parser';
import type { Problem } from '../../core/refusal.ts';
import { quoted } from '../../definition/listed.ts';
import type { Schedule } from '../../definition/schema/trigger.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';

type Timetable = Pick<Schedule, 'cron' | 'timezone'>;

/** A time that daylight saving skips comes an hour later, and one that it repeats comes once. */
export function tickAfter({ cron, timezone }: Timetable, time: number): number {
  // Without a seed, each process would give a field of `H` another value.
  const options = { currentDate: time, tz: timezone, hashSeed: cron };
  return CronExpressionParser.parse(cron, options).next().getTime();
}

export function ticksFrom(timetable: Timetable, first: number, count: number): number[] {
  return count > 1 ? [first, ...ticksFrom(timetable, tickAfter(timetable, first), count - 1)] : [first];
}

export function cronProblems(cron: string, now: number): Problem[] {
  const written = quoted(cron);
  if (/^(CRON_)?TZ=/.test(cron)) return [{ path: ['cron'], message: msg('triggers.zoneInCron') }];
  const isMacro = /^@\w+$/.test(cron) && cron !== '@secondly';
  const fields = cron.split(/\s+/).length;
  // Spring and Quartz put seconds first, and AWS the year last. A wrong guess would run at another time.
  if (fields === 6 || fields === 7)
    return [{ path: ['cron'], message: msg('triggers.cronDialect', { written, fields }) }];
  if (!isMacro && fields !== 5) return [{ path: ['cron'], message: msg('triggers.cronFields', { written }) }];
  try {
    tickAfter({ cron, timezone: 'UTC' }, now);
    return [];
  } catch (error) {
    return [
      { path: ['cron'], message: msg('triggers.badCron', { written, cause: (error as Error).message }) },
    ];
  }
}

export function zoneProblems(timeZone: string): Problem[] {
  try {
    Intl.DateTimeFormat('en', { timeZone });
    return [];
  } catch {
    const problem = msg('triggers.badZone', { written: quoted(timeZone) });
    return [
      { path: ['timezone'], message: withSuggestion(problem, timeZone, Intl.supportedValuesOf('timeZone')) },
    ];
  }
}
