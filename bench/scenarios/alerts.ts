import { figure, percentile } from '../figure.ts';
import { paced, timed } from '../measure.ts';
import { startBot } from '../rig/bot.ts';
import { createClient } from '../rig/client.ts';
import type { Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

const SECRET = 'a secret that is used in benchmarks alone';

export const alerts: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const bot = await startBot(rig, target);
  await bot.addRunbook('triage', target.steps(3));
  await bot.api.put('triggers/disk', {
    type: 'alert',
    source: 'alertmanager',
    secret: SECRET,
    runbook: 'triage',
  });
  const sender = createClient(rig, bot.url, '/api/v1/projects/default', {
    authorization: `Bearer ${SECRET}`,
  });

  async function fire(index: number) {
    const labels = { alertname: 'DiskFull', severity: 'critical', instance: `web-${index}` };
    const alert = { status: 'firing', labels, annotations: {}, startsAt: new Date().toISOString() };
    const { accepted } = await sender.post('hooks/disk', { version: '4', status: 'firing', alerts: [alert] });
    if (accepted !== 1) throw new Error('An alert was not stored.');
  }
  const times = await paced({ count: 1000, everyMs: 5 }, (index) => timed(() => fire(index)));
  if (target.arrivals.length === 0) throw new Error('No alert started a run.');
  return [
    figure('1,000 alerts in 5 s: each is acknowledged, p50', percentile(times, 50), 'ms'),
    figure('1,000 alerts in 5 s: each is acknowledged, p99', percentile(times, 99), 'ms', { under: 200 }),
  ];
};
