import { setTimeout as sleep } from 'node:timers/promises';
import { type Figure, figure, median } from '../figure.ts';
import { range, sample, timed, until } from '../measure.ts';
import { APPROVAL, startBot } from '../rig/bot.ts';
import { startPeer } from '../rig/peer.ts';
import type { Rig, Scenario } from '../rig/rig.ts';
import { startTarget, type Target } from '../rig/target.ts';

const RUNS = 200;
const STEPS = RUNS * 10;
const BURSTS = { warmUp: 4, count: 8 };
const SINGLES = { warmUp: 50, count: 100 };
const IDLE_MS = 25;

interface Engine {
  start(name: 'ten' | 'one' | 'gated'): Promise<{ id: string }>;
  approve(id: string): Promise<unknown>;
  isBusy(): Promise<boolean>;
  hasFailures(): Promise<boolean>;
  /** With its database's. */
  cpuMs(): number;
}

export const peer: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const engines = [await ours(rig, target), await theirs(rig, target)];
  const finished = (engine: Engine) => until('the runs to end', async () => !(await engine.isBusy()));

  /** Takes turns, and swaps who goes first in each round. Gives our median and theirs. */
  async function compare(rounds: typeof BURSTS, measure: (engine: Engine) => Promise<number>) {
    const results = await sample(rounds, async (round) => {
      const pair: number[] = [];
      for (const side of round % 2 ? [1, 0] : [0, 1]) {
        await sleep(IDLE_MS);
        pair[side] = await measure(engines[side]!);
        await finished(engines[side]!);
      }
      return pair;
    });
    return [0, 1].map((side) => median(results.map((pair) => pair[side]!)));
  }

  const cpu = new Map(engines.map((engine): [Engine, number[]] => [engine, []]));
  const rates = await compare(BURSTS, async (engine) => {
    const before = engine.cpuMs();
    const ms = await timed(async () => {
      await target.timeTo(STEPS, () => Promise.all(range(RUNS).map(() => engine.start('ten'))));
      await finished(engine);
    });
    cpu.get(engine)!.push((engine.cpuMs() - before) / STEPS);
    return (STEPS / ms) * 1000;
  });
  const starts = await compare(SINGLES, (engine) => target.timeTo(1, () => engine.start('one')));
  const approvals = await compare(SINGLES, async (engine) => {
    const { id } = await engine.start('gated');
    await sleep(IDLE_MS);
    return target.timeTo(1, () => engine.approve(id));
  });

  target.assertNoneExtra();
  for (const engine of engines) if (await engine.hasFailures()) throw new Error('A run did not complete.');
  const costs = [...cpu.values()].map((samples) => median(samples.slice(BURSTS.warmUp)));
  return [
    ...sideBySide('200 runs of 10 steps at once', rates, 'steps/s', { atLeast: 2 }),
    ...sideBySide('CPU for each of those steps, with the database', costs, 'ms'),
    ...sideBySide('Start to first request, p50', starts, 'ms', { atMost: 3 }),
    ...sideBySide('Approval to next request, p50', approvals, 'ms', { atMost: 3 }),
  ];
};

function sideBySide(name: string, [bot, dbos]: number[], unit: string, target?: Figure['target']): Figure[] {
  return [
    figure(`${name}: the bot`, bot!, unit),
    figure(`${name}: DBOS`, dbos!, unit),
    figure(`${name}: the bot over DBOS`, bot! / dbos!, 'x', target),
  ];
}

async function ours(rig: Rig, target: Target): Promise<Engine> {
  const bot = await startBot(rig, target);
  await bot.addRunbook('ten', target.steps(10));
  await bot.addRunbook('one', target.steps(1));
  await bot.addRunbook('gated', [APPROVAL, ...target.steps(1)]);
  return {
    start: bot.start,
    approve: (id) => bot.api.post(`runs/${id}/actions`, { action: 'approve' }),
    isBusy: () => bot.hasAny('running,awaiting_approval'),
    hasFailures: () => bot.hasAny('paused,failed'),
    cpuMs: () => bot.cpuMs() + bot.mongod.cpuMs(),
  };
}

async function theirs(rig: Rig, target: Target): Promise<Engine> {
  const { api, cpuMs } = await startPeer(rig, target);
  return {
    start: (name) => api.post(`start/${name}`),
    approve: (id) => api.post(`approve/${id}`),
    isBusy: () => api.get('any/PENDING'),
    hasFailures: () => api.get('any/ERROR'),
    cpuMs,
  };
}
