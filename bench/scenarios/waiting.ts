import { setTimeout as sleep } from 'node:timers/promises';
import { figure, median } from '../figure.ts';
import { inParallel, sample, timed, until } from '../measure.ts';
import { APPROVAL, startBot } from '../rig/bot.ts';
import type { Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

const RUNS = 10_000;
const REST_MS = 20_000;
/** Long enough to hold the collections with which V8 gives memory back after a burst, and the polls between them. */
const WATCH_MS = 60_000;

export const waiting: Scenario = async (rig) => {
  const bot = await startBot(rig, await startTarget(rig));
  await bot.addRunbook('approval', [APPROVAL]);
  await bot.addRunbook('timer', [{ name: 'pause', type: 'wait', duration: '5m' }]);
  // Within the 1,000 requests a second that the API admits for a token.
  await inParallel({ count: RUNS, atOnce: 50 }, (index) =>
    Promise.all([bot.start(index % 2 ? 'approval' : 'timer'), sleep(50)]),
  );
  const parked = () => bot.mongod.db.collection('runs').countDocuments({ settledSeq: 1, endedAt: null });
  await until('every run to wait', async () => (await parked()) === RUNS, { everyMs: 200 });
  const owed = () => bot.mongod.db.collection('outbox').countDocuments({ owedAt: { $exists: true } });
  const toldMs = await timed(() =>
    until('every approver to be told', async () => (await owed()) === 0, { everyMs: 500 }),
  );

  await sleep(REST_MS);
  const before = [bot.cpuMs(), bot.mongod.cpuMs()] as const;
  await sleep(WATCH_MS);
  const percent = (ms: number) => (ms / WATCH_MS) * 100;
  return [
    figure('From the last start until the last of 5,000 private requests is posted', toldMs, 'ms'),
    figure('10,000 waiting runs: memory of the process that started them', bot.residentMegabytes(), 'MB', {
      under: 300,
    }),
    figure('10,000 waiting runs: its share of a core', percent(bot.cpuMs() - before[0]), '%', { under: 2 }),
    figure("10,000 waiting runs: the database's share", percent(bot.mongod.cpuMs() - before[1]), '%'),
    figure('Ready after a restart, p50', median(await sample({ warmUp: 0, count: 3 }, bot.restart)), 'ms', {
      under: 2000,
    }),
    figure('Memory after that restart', bot.residentMegabytes(), 'MB', { under: 300 }),
  ];
};
