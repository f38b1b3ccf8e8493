import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { ALERTS_PER_MINUTE } from '../../src/triggers/firings.ts';
import { ok } from '../support/api-client.ts';
import {
  alertTrigger,
  botForTest,
  consoleOf,
  firing,
  NOTE,
  runsOf,
  SECRET,
  send,
  settled,
  twoBots,
} from './support.ts';

const hmac = (text: string) => createHmac('sha256', SECRET).update(text).digest('hex');

test('two processes start one run for each firing, however it is repeated or grouped', async () => {
  const [one, two] = await twoBots();
  const inputs = { subject: '{{ trigger.alert.labels.host }}' };
  await ok(
    one.admin.put('triggers/disk', alertTrigger({ inputs, when: 'trigger.alert.severity == "critical"' })),
  );
  const [a, b] = [firing('a'), firing('b')];
  const groups = [[a], [a, b, a], [b], [firing('a', { startsAt: '2027-01-01T09:00:00+09:00' })]];
  await Promise.all(groups.flatMap((alerts) => [one, two].map((bot) => ok(send(bot, 'disk', { alerts })))));
  await send(two, 'disk', { alerts: [firing('c', { status: 'resolved' }), firing('d', { labels: {} })] });
  await send(one, 'disk', { alerts: [firing('c')] });

  const { history } = await settled(one, 'disk', { started: 2, resolved: 1, filtered: 1 });
  expect(await runsOf(two)).toHaveLength(2);
  const run = await one.admin.until(history.at(-1).run, 'completed');
  expect(run).toMatchObject({ mode: 'live', trigger: { type: 'alert', alert: { name: 'DiskFull' } } });
  expect(run.ctx.subject).toBe(run.trigger.alert.fingerprint);
});

test('a cooldown holds back a flapping alert, and no other', async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/disk', alertTrigger({ cooldown: '10m' })));
  const again = (minute: number) => firing('a', { startsAt: `2027-01-01T00:0${minute}:00Z` });
  await send(bot, 'disk', { alerts: [again(1), again(2), firing('b')] });
  expect((await settled(bot, 'disk', { started: 2, held_by_cooldown: 1 })).held_back).toBe(1);
  await bot.advance('11m');
  await send(bot, 'disk', { alerts: [again(3)] });
  await settled(bot, 'disk', { started: 3, held_by_cooldown: 1 });
});

test('a storm is held to the rate across processes, and one message counts the rest', async () => {
  const bots = await twoBots();
  const [bot] = bots;
  await ok(bot.admin.put('triggers/disk', alertTrigger({ channel: 'console', announce: 'on_attention' })));
  await Promise.all(
    bots.map((each, side) =>
      send(each, 'disk', { alerts: Array.from({ length: 150 }, (_, n) => firing(`${side}-${n}`)) }),
    ),
  );
  await settled(bot, 'disk', { started: ALERTS_PER_MINUTE, held_by_rate: 300 - ALERTS_PER_MINUTE });
  const chat = await consoleOf(bot);
  await chat.sees('times this hour');
  // A second one only if the hour turned meanwhile.
  expect((await chat.messages()).length).toBeLessThanOrEqual(2);
});

test('a request without proof, or too large, or not in the format, is refused', async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/disk', alertTrigger()));
  const body = { alerts: [firing('a')] };
  const replies = await Promise.all([
    bot.client({}).post('hooks/disk', body),
    bot.withToken('wrong').post('hooks/disk', body),
    bot.admin.post('hooks/disk', body),
    send(bot, 'other', body),
    send(bot, 'disk', { ...body, padding: 'x'.repeat(1024 * 1024) }),
    send(bot, 'disk', 'not JSON'),
    send(bot, 'disk', `{"alerts":${'['.repeat(50_000)}${']'.repeat(50_000)}}`),
    send(bot, 'disk', { alerts: [firing('a'), { status: 'firing' }] }),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401, 413, 422, 422, 422]);
  await settled(bot, 'disk', {});
});

test("Grafana's signature is taken with or without a fresh timestamp", async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/disk', alertTrigger()));
  const body = JSON.stringify({ alerts: [firing('a')] });
  const status = async (signed: string, time?: number) => {
    const headers = {
      'x-grafana-alerting-signature': hmac(signed),
      ...(time && { 'x-grafana-alerting-timestamp': `${time}` }),
    };
    return (await bot.client(headers).post('hooks/disk', body)).status;
  };
  const now = Math.floor(bot.clock() / 1000);
  expect(await status(`${body} `)).toBe(401);
  expect(await status(`${now - 900}:${body}`, now - 900)).toBe(401);
  expect(await status(`${now}:${body}`, now)).toBe(202);
  expect(await status(body)).toBe(202);
  await settled(bot, 'disk', { started: 1 });
});

test('a signed PagerDuty incident starts one run, and another when it is reopened', async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/page', alertTrigger({ source: 'pagerduty' })));
  const data = {
    id: 'Q1',
    title: 'Checkout is down',
    urgency: 'high',
    priority: null,
    service: { summary: 'Shop' },
  };
  const tell = (event_type: string, sign = hmac) => {
    const body = JSON.stringify({ event: { event_type, occurred_at: '2027-01-01T00:00:00Z', data } });
    return bot
      .client({ 'x-pagerduty-signature': `v1=${hmac('older')}, v1=${sign(body)}` })
      .post('hooks/page', body);
  };
  expect((await tell('incident.triggered', () => 'ff')).status).toBe(401);
  for (const type of ['triggered', 'triggered', 'acknowledged', 'resolved', 'reopened'])
    await ok(tell(`incident.${type}`));
  await ok(tell('pagey.ping'));
  const { history } = await settled(bot, 'page', { started: 2 });
  expect((await bot.admin.until(history[0].run, 'completed')).trigger.alert).toMatchObject({
    name: 'Checkout is down',
    severity: 'high',
    labels: { service: 'Shop' },
  });
});

test('an alert without a start time fires again once it was resolved, or silent for an hour', async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/any', alertTrigger({ source: 'generic' })));
  const accepted = async (more = {}) => (await ok(send(bot, 'any', { 'a.b': { $c: 1 }, ...more }))).accepted;
  expect((await Promise.all([accepted(), accepted(), accepted()])).sort()).toEqual([0, 0, 1]);
  expect([await accepted({ status: 'resolved' }), await accepted()]).toEqual([0, 1]);
  await settled(bot, 'any', { started: 2 });
  await bot.advance('61m');
  expect(await accepted()).toBe(1);
  await settled(bot, 'any', { started: 3 });
});

test('ids too long for a number tell alerts apart, and reach the run with every digit', async () => {
  const bot = await botForTest();
  const inputs = { subject: '{{ trigger.alert.payload.id }}' };
  await ok(bot.admin.put('triggers/any', alertTrigger({ source: 'generic', inputs })));
  const ids = ['1234567890123456789', '1234567890123456790'];
  for (const id of ids) expect((await ok(send(bot, 'any', `{"id":${id}}`))).accepted).toBe(1);
  const { history } = await settled(bot, 'any', { started: 2 });
  const runs = await Promise.all(history.map(({ run }) => bot.admin.until(run, 'completed')));
  expect(runs.map(({ ctx }) => ctx.subject).sort()).toEqual(ids);
});

test('an alert that was acknowledged but not acted on runs after a restart', async () => {
  const bot = await botForTest();
  await ok(bot.admin.put('triggers/disk', alertTrigger()));
  await bot.app.triggers.stop();
  await ok(send(bot, 'disk', { alerts: [firing('a')] }));
  await settled(bot, 'disk', { pending: 1 });
  await bot.restart();
  await settled(bot, 'disk', { started: 1 });
});

test('a triggered run is unattended, and a trigger that cannot start tells the admins why', async () => {
  const bot = await botForTest();
  const steps = [{ name: 'ask', type: 'approval', approvers: { roles: ['admin'] } }];
  await bot.addRunbook({ ...NOTE, lock: { key: 'disk' }, steps });
  await ok(
    bot.admin.put('triggers/disk', alertTrigger({ inputs: { subject: '{{ trigger.alert.labels.host }}' } })),
  );
  const reasonFor = async (alert: object, failed: number) => {
    await send(bot, 'disk', { alerts: [alert] });
    return (await settled(bot, 'disk', { started: 1, ...(failed && { failed }) })).history[0];
  };
  const { run } = await reasonFor(firing('a'), 0);
  await bot.admin.until(run, 'awaiting_approval');
  expect((await reasonFor(firing('b'), 1)).reason).toContain('#1');
  expect((await reasonFor(firing('c', { labels: {} }), 2)).reason).toContain('host');
  await ok(bot.admin.put('runbooks/note/status', { status: 'disabled' }));
  expect((await reasonFor(firing('d'), 3)).reason).toContain('is disabled');
  await (await consoleOf(bot)).sees('is disabled');
  await bot.advance('61m');
  await bot.admin.until(run, 'paused');
});
