import { expect, onTestFinished, test } from 'vitest';
import { startHttpTarget } from '../fakes/http-target.ts';
import { startBot } from '../support/bot.ts';
import { testDatabaseUri } from '../support/database.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';

test('it counts runs, steps and requests, and names no runbook, project or person', async () => {
  const target = await startHttpTarget();
  const bot = await startBot({ env: { RUNBOOK_HTTP_ALLOW: target.origin } });
  onTestFinished(async () => void (await Promise.all([bot.stop(), target.close()])));
  const scrape = async () => {
    await bot.advance('5s');
    return (await fetch(`${bot.url}/metrics`)).text();
  };
  const steps = [{ name: 'sell', type: 'http', method: 'POST', url: `${target.origin}/sell` }];
  const slug = await bot.addRunbook({ name: 'takeover', steps });
  const held = target.hold('/sell');
  const run = await bot.admin.start(slug);
  await held.arrived;
  expect(await scrape()).toContain('runbook_requests_in_flight{action="http"} 1');

  held.release('drop');
  await expect.poll(scrape).toContain('runbook_runs_unfinished{status="paused"} 1');
  await bot.admin.act(run, 'skip');
  await expect.poll(scrape).toContain('runbook_runs_ended_total{mode="live",status="completed"} 1');
  await bot.admin.get('/takeover');

  const text = await scrape();
  for (const line of [
    'runbook_runs_started_total{mode="live"} 1',
    'runbook_outcomes_unknown_total 1',
    'runbook_steps_ended_total{type="http",status="failed"} 1',
    'runbook_requests_in_flight{action="http"} 0',
    'route="/projects/:project/runbooks/:slug/runs",status="2xx"} 1',
    'process_resident_memory_bytes',
  ])
    expect(text).toContain(line);
  expect(text).not.toMatch(/takeover|sell|default|example\.com/);
});

test('readiness and the gauges follow the database through an outage', async () => {
  const proxy = await startDatabaseProxy(testDatabaseUri());
  const bot = await startBot({ mongodbUri: `${proxy.uri}?heartbeatFrequencyMS=500` });
  onTestFinished(() => bot.app.stop().then(proxy.close));
  // Sooner than the driver gives up by itself.
  const get = (path: string) => fetch(bot.url + path, { signal: AbortSignal.timeout(20_000) });

  proxy.cut();
  const [health, ready, metrics] = await Promise.all([get('/healthz'), get('/readyz'), get('/metrics')]);
  expect([health.status, ready.status]).toEqual([200, 503]);
  expect(await metrics.text()).toContain('runbook_database_up 0');
  proxy.mend();
  await expect.poll(async () => (await get('/readyz')).status).toBe(200);
});
