import { figure, percentile } from '../figure.ts';
import { inParallel, paced, timed } from '../measure.ts';
import type { Scenario } from '../rig/rig.ts';
import { startWithSlack } from '../rig/slack.ts';
import { startTarget } from '../rig/target.ts';

const RUNS = 2500;
/** The requests that one process has in flight. */
const CAPACITY = 1000;
const STEP_MS = 4000;

export const burst: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const { bot, slack, admin } = await startWithSlack(rig, target, { rateLimits: false });
  await bot.addRunbook('slow', target.steps(1, { ms: STEP_MS }));
  const ops = slack.addChannel('ops');
  await admin.command('/runbook status', ops);

  const [acks, ms] = await Promise.all([
    paced({ count: 100, everyMs: 100 }, () => admin.command('/runbook status', ops)),
    timed(() => target.timeTo(RUNS, () => inParallel({ count: RUNS, atOnce: 50 }, () => bot.start('slow')))),
  ]);
  await bot.settled();
  target.assertNoneExtra();
  if (await bot.hasAny('paused,failed')) throw new Error('A run did not complete.');

  const { arrivals } = target;
  const inFlight = arrivals.map(
    (at, index) => index + 1 - arrivals.findIndex((each) => each > at - STEP_MS + 1),
  );
  const times = acks.map(({ ms }) => ms);
  return [
    figure('2,500 runs of a 4 s step: most requests in flight', Math.max(...inFlight), '', {
      atMost: CAPACITY,
    }),
    figure('Until the last of them is sent', ms / 1000, 's'),
    figure('A Slack command meanwhile is acknowledged, p50', percentile(times, 50), 'ms'),
    figure('A Slack command meanwhile is acknowledged, p99', percentile(times, 99), 'ms', { under: 300 }),
  ];
};
