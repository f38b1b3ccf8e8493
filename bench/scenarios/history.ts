import { type Figure, figure, median, percentile } from '../figure.ts';
import { inParallel, sample, timed, until } from '../measure.ts';
import { APPROVAL, type Bot, startBot } from '../rig/bot.ts';
import { openConsole } from '../rig/console.ts';
import { fillWithPast, RUNS, slugOf } from '../rig/past.ts';
import type { Scenario } from '../rig/rig.ts';
import { startWithSlack } from '../rig/slack.ts';
import { startTarget, type Target } from '../rig/target.ts';

const CALLS = { warmUp: 3, count: 20 };
const WAITING = 200;
const LIST_PAGE = 'runbooks?sort=updated&order=desc&limit=50';

/** Each call asks for another runbook or run, so that it is read from the database. */
const PATHS: Record<string, (turn: number) => string> = {
  'all runbooks': () => 'runbooks',
  'the list page': () => LIST_PAGE,
  'the list page, filtered': (turn) => `${LIST_PAGE}&name=service+${turn}&tag=web&tag=search&status=active`,
  'a search of runbooks': (turn) => `runbooks?q=service+${turn}`,
  'a runbook': (turn) => `runbooks/${slugOf(turn)}`,
  "a runbook's versions": (turn) => `runbooks/${slugOf(turn)}/versions`,
  "a runbook's runs": (turn) => `runs?runbook=${slugOf(turn)}`,
  'runs, a deep page': (turn) => `runs?cursor=${RUNS / 2 + turn}`,
  'runs of a rare status': () => 'runs?status=failed,paused',
  'a run': (turn) => `runs/${1000 + turn}`,
  "a run's page": (turn) => `runs/${2000 + turn}/view`,
  "a run's log": (turn) => `runs/${3000 + turn}/logs`,
  'what waits for you': () => 'waiting',
  'the audit log': () => 'audit',
  'the inbox': () => '/api/v1/inbox',
};
const WORDS: Record<string, (turn: number) => string> = {
  list: () => 'list',
  'list #tag': () => 'list #web',
  status: () => 'status',
  history: (turn) => `history ${slugOf(turn)}`,
  run: () => 'run',
};

export const history: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const { bot, slack, admin } = await startWithSlack(rig, target, { rateLimits: false });
  await fillWithPast(bot, target);
  const slowdown = await stepCostRatio(target, bot, await startBot(rig, target));

  // For someone else, so that a search for what waits for the admin must look at them all.
  await bot.api.put('members/editor@example.com', { role: 'editor' });
  await bot.addRunbook('gated', [{ ...APPROVAL, approvers: { members: ['editor@example.com'] } }]);
  await inParallel({ count: WAITING, atOnce: 20 }, () => bot.start('gated'));
  await bot.settled();

  const figures: Figure[] = [
    figure('A step after 200,000 runs, over one on an empty database', slowdown, 'x', { atMost: 1.25 }),
  ];
  async function measure(name: string, call: (turn: number) => Promise<unknown>) {
    const times = await sample(CALLS, (turn) => timed(() => call(turn))).catch((error) => {
      throw new Error(`${name}: ${error}`, { cause: error });
    });
    figures.push(figure(`${name}, p95`, percentile(times, 95), 'ms', { under: 100 }));
  }
  for (const [name, path] of Object.entries(PATHS))
    await measure(`API: ${name}`, (turn) => bot.api.get(path(turn)));
  const type = await openConsole(rig, bot);
  for (const [name, words] of Object.entries(WORDS))
    await measure(`Chat: \`${name}\``, (turn) => type(words(turn)));
  await measure("Chat: Slack's home tab", async (turn) => {
    await admin.openHome();
    await until('the home tab', () => slack.calls('views.publish').length > turn);
  });
  return figures;
};

async function stepCostRatio(target: Target, full: Bot, empty: Bot): Promise<number> {
  for (const bot of [full, empty]) await bot.addRunbook('hundred', target.steps(100));
  const ratio = async () => (await full.timeRun('hundred', 100)) / (await empty.timeRun('hundred', 100));
  return median(await sample({ warmUp: 3, count: 11 }, ratio));
}
