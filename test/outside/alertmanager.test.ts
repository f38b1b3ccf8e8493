import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { alertTrigger, botForTest, PATIENT, runsOf, SECRET, settled } from '../triggers/support.ts';
import { startAlertmanager } from './support/alertmanager.ts';

test('a real Alertmanager starts one run for each firing, though it repeats, regroups and resolves them', async () => {
  const bot = await botForTest();
  const inputs = { subject: '{{ trigger.alert.labels.host }}' };
  const { hook_url: url } = await ok(bot.admin.put('triggers/disk', alertTrigger({ inputs })));
  const alertmanager = await startAlertmanager({
    route: {
      receiver: 'bot',
      group_by: ['alertname'],
      group_wait: '0s',
      group_interval: '1s',
      repeat_interval: '1s',
    },
    receivers: [
      { name: 'bot', webhook_configs: [{ url, http_config: { authorization: { credentials: SECRET } } }] },
    ],
  });
  onTestFinished(alertmanager.stop);

  async function metric(name: string) {
    const text = await (await fetch(`${alertmanager.url}/metrics`)).text();
    return Number(
      new RegExp(`^alertmanager_${name}\\{integration="webhook".*\\} (\\d+)`, 'm').exec(text)?.[1],
    );
  }
  /** Tells Alertmanager, and waits until it has called the bot a few more times. */
  async function tell(host: string, times = {}) {
    const before = await metric('notification_requests_total');
    const body = JSON.stringify([{ labels: { alertname: 'DiskFull', host }, ...times }]);
    const headers = { 'content-type': 'application/json' };
    expect((await fetch(`${alertmanager.url}/api/v2/alerts`, { method: 'POST', headers, body })).status).toBe(
      200,
    );
    await expect.poll(() => metric('notification_requests_total'), PATIENT).toBeGreaterThan(before + 1);
  }

  const startsAt = new Date(Date.now() - 60_000).toISOString();
  await tell('web-1');
  await tell('web-2', { startsAt });
  await tell('web-2', { startsAt, endsAt: new Date().toISOString() });
  await settled(bot, 'disk', { started: 2 });
  await tell('web-2');
  await settled(bot, 'disk', { started: 3 });

  const runs = await Promise.all((await runsOf(bot)).map((run) => bot.admin.until(run, 'completed')));
  expect(runs.map(({ ctx }) => ctx.subject)).toEqual(['web-2', 'web-2', 'web-1']);
  expect(await metric('notification_requests_failed_total')).toBe(0);
});
