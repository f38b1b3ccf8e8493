import { setTimeout as sleep } from 'node:timers/promises';
import { buttonLabels, visibleText } from '../../test/fakes/slack/index.ts';
import { figure, percentile } from '../figure.ts';
import { paced, range, timed, until } from '../measure.ts';
import { APPROVAL } from '../rig/bot.ts';
import type { Rig, Scenario } from '../rig/rig.ts';
import { startWithSlack } from '../rig/slack.ts';
import { startTarget } from '../rig/target.ts';

const STEPS = 25;
const LOOKING = { everyMs: 20 };

export const slack: Scenario = async (rig) => [...(await withFiveRuns(rig)), ...(await withFiftyRuns(rig))];

/** Slack's rate limits are on. Runs of `busy` take a step a second, so their cards always have news. */
async function setUp(rig: Rig) {
  const target = await startTarget(rig);
  const { bot, slack, admin } = await startWithSlack(rig, target, { rateLimits: true });
  await bot.addRunbook('busy', target.steps(STEPS, { ms: 1000 }));
  await bot.addRunbook('gated', [APPROVAL]);

  /** In a channel of its own, which has no backlog. Gives the message in its thread that asks for approval. */
  async function ask(name: string) {
    const channel = slack.addChannel(name);
    await admin.command('/runbook run gated --live', channel);
    const inThread = () => slack.messages(channel).flatMap(slack.thread);
    return until(
      'a request for approval',
      () => inThread().find((each) => buttonLabels(each).includes('Approve')),
      LOOKING,
    );
  }
  const breaches = (name: string) =>
    figure(`${name}: calls that Slack would refuse`, slack.violations.length, '', { atMost: 0 });
  return { bot, slack, admin, ask, breaches };
}

async function withFiveRuns(rig: Rig) {
  const { bot, slack, admin, ask, breaches } = await setUp(rig);
  const ops = slack.addChannel('ops');
  const began = performance.now();
  const seen = new Map<string, { text: string; at: number }>();
  let stalest = 0;
  const watch = setInterval(() => {
    for (const card of slack.messages(ops)) {
      const [text, at, last] = [visibleText(card), performance.now(), seen.get(card.ts)];
      if (!last?.text.includes('Completed')) stalest = Math.max(stalest, at - (last?.at ?? began));
      if (text !== last?.text) seen.set(card.ts, { text, at });
    }
  }, 100);
  rig.defer(() => clearInterval(watch));

  for (const _ of range(5)) await admin.command('/runbook run busy --live', ops);
  const requests = await paced({ count: 5, everyMs: 4000 }, (index) => timed(() => ask(`incident-${index}`)));
  const completed = () => [...seen.values()].filter(({ text }) => text.includes('Completed'));
  await until('the cards to show the end', () => completed().length === 5, LOOKING);
  clearInterval(watch);
  await bot.settled();
  return [
    figure('5 runs: the longest that a card stands still', stalest / 1000, 's', { atMost: 10 }),
    figure('5 runs: the slowest request for approval', Math.max(...requests) / 1000, 's', { under: 2 }),
    breaches('5 runs'),
  ];
}

async function withFiftyRuns(rig: Rig) {
  const { bot, slack, admin, ask, breaches } = await setUp(rig);
  const channels = range(10).map((index) => slack.addChannel(`ops-${index}`));
  const requests = await Promise.all(range(10).map((index) => ask(`incident-${index}`)));
  await paced({ count: 50, everyMs: 40 }, (index) =>
    admin.command('/runbook run busy --live', channels[index % 10]),
  );
  // Each request is pressed five times, as by people whose phones have not caught up.
  await paced({ count: 150, everyMs: 100 }, (index) =>
    index % 3
      ? admin.command('/runbook status', channels[index % 10])
      : admin.pressStale(requests[index % 10]!, 'Approve'),
  );
  await sleep(1000);
  if ((await bot.api.get('runs?status=running&limit=100')).items.length < 50)
    throw new Error('The runs ended too soon.');
  const times = slack.acks.map(({ ms }) => ms);
  return [
    figure('50 runs: a command or press is acknowledged, p99', percentile(times, 99), 'ms', { under: 100 }),
    breaches('50 runs'),
  ];
}
