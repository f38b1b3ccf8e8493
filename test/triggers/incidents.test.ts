import { expect, onTestFinished, test } from 'vitest';
import { BOT_SCOPES } from '../../src/chat/slack/manifest.ts';
import { matchesPattern } from '../../src/triggers/incidents.ts';
import { buttonLabels, startFakeSlack, visibleText } from '../fakes/slack/index.ts';
import { startFakeTeams, buttonLabels as teamsButtons } from '../fakes/teams/index.ts';
import { ok } from '../support/api-client.ts';
import { ANSWER_WITHIN_MS, PATIENCE_MS } from '../support/unhurried.ts';
import { botForTest, OFTEN, runsOf, settled, twoBots } from './support.ts';

const policy = (more = {}) => ({
  type: 'incident_channel',
  pattern: 'inc-*',
  runbook: 'note',
  inputs: { subject: '{{ trigger.channel.name }}' },
  ...more,
});

async function withSlack() {
  const slack = await startFakeSlack({ scopes: BOT_SCOPES, rateLimits: false, patienceMs: PATIENCE_MS });
  onTestFinished(async () => {
    await slack.close();
    expect(slack.violations).toEqual([]);
  });
  const env = {
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_SIGNING_SECRET: slack.signingSecret,
    SLACK_API_URL: slack.apiUrl,
  };
  const [bot, other] = await twoBots({ env, answerWithinMs: ANSWER_WITHIN_MS });
  slack.deliverTo(`${bot.url}/slack/events`);
  await bot.member('worker');
  await ok(bot.admin.put('triggers/inc', policy()));
  return { slack, bot, other, worker: slack.addPerson('worker') };
}

test.each([
  ['inc-*', 'INC-42', true],
  ['#inc-??', 'inc-42', true],
  ['inc-*', 'zinc-42', false],
  ['inc.(1)', 'incx(1)', false],
  ['障害-*', '障害－決済', true],
  [`${'*a'.repeat(90)}b`, 'a'.repeat(200), false],
])('the pattern %.20s on %.20s gives %s', (pattern, name, expected) => {
  expect(matchesPattern(pattern, name)).toBe(expected);
});

test('a Slack channel starts one run there, whichever process hears of it and however often', async () => {
  const { slack, bot, other, worker } = await withSlack();
  await worker.createChannel('lunch');
  const channel = await worker.createChannel('inc-1');
  const { history } = await settled(bot, 'inc', { started: 1 });
  slack.deliverTo(`${other.url}/slack/events`);
  await Promise.all([worker.inviteBot(channel), worker.renameChannel(channel, 'inc-1-db')]);

  const run = await bot.admin.until(history[0].run, 'completed');
  expect(run.trigger).toEqual({ type: 'incident_channel', channel: { id: channel.id, name: 'inc-1' } });
  await expect.poll(() => slack.messages(channel).map(visibleText).join(), OFTEN).toContain('Note');

  await worker.inviteBot(slack.addChannel('inc-secret', { private: true, botIsMember: false }));
  await worker.renameChannel(slack.addChannel('vague', { private: true }), 'inc-2');
  await settled(bot, 'inc', { started: 3 });
  expect(await runsOf(bot)).toHaveLength(3);
});

test("a stranger's channel gets an offer, and a listed tool's starts by itself", async () => {
  const { slack, bot, worker } = await withSlack();
  const [stranger, tool] = [slack.addPerson('stranger'), slack.addPerson('tool', { bot: true })];
  await ok(bot.admin.put('triggers/inc', policy({ creators: [tool.id] })));
  const channel = await stranger.createChannel('inc-1');
  await expect
    .poll(() => slack.messages(channel).map(buttonLabels), OFTEN)
    .toEqual([['Run live', 'Test run', 'Dismiss']]);
  const offer = slack.messages(channel)[0]!;
  await stranger.press(offer, 'Run live');
  await expect.poll(() => stranger.ephemerals().map(visibleText).join(), OFTEN).toContain('not a member');
  expect(await runsOf(bot)).toEqual([]);

  await worker.press(offer, 'Run live');
  await expect.poll(() => visibleText(slack.reread(offer)!), OFTEN).toContain('live run');
  await tool.createChannel('inc-2');
  await settled(bot, 'inc', { offered: 1, started: 1 });
  expect(await runsOf(bot)).toHaveLength(2);
});

test('an event is kept while Slack cannot say who is behind it', async () => {
  const { slack, bot, worker } = await withSlack();
  slack.failNext('users.info', 500);
  await worker.createChannel('inc-1');
  await expect.poll(() => slack.calls('users.info'), OFTEN).toHaveLength(1);
  await bot.advance('1m');
  await settled(bot, 'inc', { started: 1 });
});

test('a Teams channel that is created, renamed or given the app is an incident once', async () => {
  const teams = await startFakeTeams({ rateLimits: false, patienceMs: PATIENCE_MS });
  onTestFinished(() => teams.close());
  const env = {
    TEAMS_APP_ID: teams.appId,
    TEAMS_APP_PASSWORD: teams.appPassword,
    TEAMS_TENANT_ID: teams.tenantId,
  };
  const bot = await botForTest({ env, teamsAuthentication: teams.authentication });
  teams.deliverTo(`${bot.url}/api/messages`);
  await ok(bot.admin.put('triggers/inc', policy()));
  const [admin, stranger] = [teams.addPerson('admin'), teams.addPerson('stranger')];

  const channel = await admin.createChannel('Inc-1');
  await admin.renameChannel(channel, 'Inc-1 database');
  await admin.renameChannel(teams.addChannel('vague'), 'inc-2');
  await admin.install(teams.addChannel('inc-3', { installed: false }));
  const offered = await stranger.createChannel('inc-4');
  await settled(bot, 'inc', { started: 3, offered: 1 });
  await expect.poll(() => teams.messages(channel), OFTEN).toHaveLength(1);
  await expect.poll(() => teams.messages(offered).flatMap(teamsButtons), OFTEN).toContain('Run live');
  expect(teams.violations).toEqual([]);
});
