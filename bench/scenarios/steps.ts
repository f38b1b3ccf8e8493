import { figure, median } from '../figure.ts';
import { range, sample } from '../measure.ts';
import { startBot } from '../rig/bot.ts';
import type { Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

const RUNS = { warmUp: 3, count: 9 };

export const steps: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const bot = await startBot(rig, target);
  async function timeOf(slug: string, requests: number, steps: object[]) {
    await bot.addRunbook(slug, steps);
    return median(await sample(RUNS, () => bot.timeRun(slug, requests)));
  }
  const fork = (each: number) => ({
    name: 'fork',
    type: 'parallel',
    branches: range(10).map((index) => ({
      name: `branch_${index}`,
      steps: target.steps(each, { name: `get_${index}` }),
    })),
  });

  const hundred = await timeOf('hundred', 100, target.steps(100));
  await bot.addRunbook('ten', target.steps(10));
  // From request to request, since the start and the end would weigh more in the shorter run.
  async function stepIn(slug: string, requests: number) {
    await bot.timeRun(slug, requests);
    return (target.arrivals.at(-1)! - target.arrivals.at(-requests)!) / (requests - 1);
  }
  const growth = median(
    await sample(RUNS, async () => (await stepIn('hundred', 100)) / (await stepIn('ten', 10))),
  );
  const loop = await timeOf('loop', 100, [
    { name: 'each', type: 'for_each', items: '{{ range(100) | list }}', steps: target.steps(1) },
  ]);
  const narrow = await timeOf('fork-of-ones', 10, [fork(1)]);
  const wide = await timeOf('fork-of-fives', 50, [fork(5)]);
  target.assertNoneExtra();

  return [
    figure('A run of 100 steps', hundred, 'ms', { under: 500 }),
    figure('A step in a run of 100, over one in a run of 10', growth, 'x', {
      atMost: 1.25,
    }),
    figure('A step in a loop of 100 items', loop / 100, 'ms', { under: 5 }),
    figure('A step in 10 parallel branches of 1', narrow / 10, 'ms', { under: 5 }),
    figure('A step in 10 parallel branches of 5', wide / 50, 'ms', { under: 5 }),
  ];
};
