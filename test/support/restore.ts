import { expect, onTestFinished } from 'vitest';
import { startApp } from '../../src/app.ts';
import { readSettings } from '../../src/settings.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from './api-client.ts';
import { ADMIN } from './bot.ts';
import type { Cli } from './cli.ts';

interface Places {
  original: Record<string, string>;
  restored: Record<string, string>;
  /** Called while the original is stopped. */
  copy(): Promise<unknown>;
}

const HOUR = 3_600_000;
const post = (name: string) => ({ name, type: 'http', method: 'POST', connection: 'prod', url: `/${name}` });

/** Restores a backup in which a timer and a schedule have fallen due. Gives the paths that the old work sent to. */
export async function restoreOlderBackup(cli: Cli, { original, restored, copy }: Places) {
  const target = await startHttpTarget();
  onTestFinished(target.close);
  const shared = { PORT: '0', RUNBOOK_ADMINS: ADMIN, RUNBOOK_HTTP_ALLOW: target.origin };
  const env = { ...shared, ...restored };

  const backedUpAt = Date.now() - 12 * HOUR;
  let app = await startApp(readSettings({ ...shared, ...original }), { clock: () => backedUpAt });
  onTestFinished(() => app.stop());
  const authorization = `Bearer ${await app.services.operator.token(ADMIN, 'default')}`;
  const api = apiClient(() => app.url, { authorization });
  await ok(
    api.put('connections/prod', { type: 'http', base_url: target.origin, headers: { key: 'secret' } }),
  );
  const branch = (name: string) => ({
    name,
    steps: [{ name: `wait_${name}`, type: 'wait', duration: '5m' }, post(`reboot_${name}`)],
  });
  for (const runbook of [
    { name: 'ping', steps: [post('ping')] },
    {
      name: 'reboot',
      steps: [{ name: 'both', type: 'parallel', branches: [branch('a'), branch('b')] }],
      finally: [post('clean_up')],
    },
  ]) {
    await ok(api.put(`runbooks/${runbook.name}`, runbook));
    await ok(api.put(`runbooks/${runbook.name}/status`, { status: 'active' }));
  }
  const cron = `${new Date(Date.now() - HOUR / 4).getUTCMinutes()} * * * *`;
  await ok(api.put('triggers/hourly', { type: 'schedule', cron, runbook: 'ping' }));
  const run = await api.start('reboot');
  await api.until(run, { children: [{ status: 'running' }, { status: 'running' }] });
  await app.stop();
  await copy();

  await expect(startApp(readSettings(env))).rejects.toThrow('runbook after-restore');
  expect(await cli.run(['after-restore'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Cancelled default\/reboot #1.*at step both.*default\/hourly/s),
  });
  app = await startApp(readSettings(env));
  await Promise.all([app.runner.sweep(), app.triggers.sweep()]);
  await api.until(run, { status: 'cancelled', cancelled_by: 'operator' });

  await api.until(await api.start('ping'), 'completed');
  await app.stop();
  expect(target.requests.at(-1)).toMatchObject({ path: '/ping', headers: { key: 'secret' } });
  return target.requests.slice(0, -1).map(({ path }) => path);
}
