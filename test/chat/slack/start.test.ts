import { describe, expect, test } from 'vitest';
import { Refusal } from '../../../src/core/refusal.ts';
import { prepare, seenBy, soon, start, WAYS } from './harness.ts';

test.each([
  ['http', { botToken: 'xoxb-wrong' }, 'SLACK_BOT_TOKEN'],
  ['socket', { botToken: 'xoxb-wrong' }, 'SLACK_BOT_TOKEN'],
  ['socket', { appToken: 'xapp-wrong' }, 'SLACK_APP_TOKEN'],
])('over %s, %j stops the start and names the setting', async (way, settings, name) => {
  const { slack, surface, logged } = await prepare(way, settings);
  const refusal = await surface.start().catch((error) => error);
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal.message).toContain(`${name} (invalid_auth)`);
  expect(logged.filter(({ level }) => level >= 40)).toEqual([]);
  expect(slack.openSockets()).toBe(0);
});

describe.each(WAYS)('over %s', (way) => {
  test('the bot starts while Slack is down, and works once it is back', async () => {
    const { slack, surface, ops, alice } = await prepare(way);
    slack.outage();
    await surface.start();
    slack.recover();
    await soon(slack.openSockets).toBe(way === 'socket' ? 1 : 0);
    await alice.mention('list', { channel: ops });
    await seenBy(alice).toEqual(['heard list']);
  });
});

test('the socket comes back after a drop, an outage and a refresh, and not after a stop', async () => {
  const { slack, surface, ops, alice, logged } = await start('socket');
  slack.failNext('apps.connections.open', 'lose-reply');
  slack.failNext('apps.connections.open', 503);
  slack.dropSockets();
  await soon(slack.openSockets).toBe(1);
  await slack.refreshSockets();
  await alice.command('/runbook password=hunter2', ops);
  await seenBy(alice).toHaveLength(1);
  await surface.stop();
  await soon(slack.openSockets).toBe(0);
  expect(JSON.stringify(logged)).toMatch(/will be tried again/);
  expect(JSON.stringify(logged)).not.toMatch(/hunter2|xoxb-|xapp-/);
});

test.each([{ signingSecret: 'another' }, { ageSeconds: 600 }])(
  'a request signed with %j is refused',
  async (how) => {
    const { chat, ops, alice } = await start();
    expect((await alice.command('/runbook run a --live', ops, how)).status).toBe(401);
    expect(chat.say).not.toHaveBeenCalled();
  },
);
