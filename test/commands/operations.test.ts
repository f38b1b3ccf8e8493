import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../../src/app.ts';
import { readSettings } from '../../src/settings.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from '../support/api-client.ts';
import { ADMIN, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';
import { restoreOlderBackup } from '../support/restore.ts';

let cli: Cli;
beforeAll(async () => {
  cli = await openCli();
});
afterAll(() => cli.remove());

test('the key is changed under a running server, and a wrong key changes nothing', async () => {
  const [before, after, wrong] = ['a', 'b', 'c'].map((letter) => letter.repeat(32)) as [
    string,
    string,
    string,
  ];
  const target = await startHttpTarget();
  const bot = await startBot({ env: { RUNBOOK_SECRET_KEY: before, RUNBOOK_HTTP_ALLOW: target.origin } });
  onTestFinished(async () => void (await Promise.all([bot.stop(), target.close()])));
  const secret = 'a secret of some length';
  await ok(
    bot.admin.put('connections/pager', { type: 'http', base_url: target.origin, headers: { key: secret } }),
  );
  const steps = [{ name: 'send', type: 'http', connection: 'pager', url: '/page' }];
  const runbook = await bot.addRunbook({ name: 'page', steps });
  await ok(bot.admin.put('triggers/alert', { type: 'alert', source: 'generic', runbook, secret }));
  await ok(bot.admin.put('agents/helper', { runbooks: [runbook], webhook_url: target.origin, secret }));
  const rotate = (keys: object) => cli.run(['rotate-key'], { MONGODB_URI: bot.mongodbUri, ...keys });

  const refused = await rotate({ RUNBOOK_SECRET_KEY: after, RUNBOOK_OLD_SECRET_KEY: wrong });
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/0 of 3.*default\/pager.*default\/alert.*default\/helper/s);

  const both = { RUNBOOK_SECRET_KEY: after, RUNBOOK_OLD_SECRET_KEY: before };
  await bot.restart(both);
  await bot.admin.until(await bot.admin.start(runbook), 'completed');
  expect(await rotate(both)).toMatchObject({ code: 0, stdout: expect.stringContaining('3 of 3') });

  await bot.restart({ RUNBOOK_SECRET_KEY: after });
  expect((await bot.withToken(secret).post('hooks/alert', { name: 'down' })).status).toBe(202);
  await expect
    .poll(() => target.requests.map(({ headers }) => headers.key), { timeout: 20_000 })
    .toEqual([secret, secret]);
  expect((await rotate({ RUNBOOK_SECRET_KEY: after })).stdout).toContain('0 of 3');
});

test('a restored data folder starts only after its unfinished runs are set aside, and repeats nothing', async () => {
  const folder = await cli.folder();
  const [original, restored] = [join(folder, 'original'), join(folder, 'restored')];
  const sent = await restoreOlderBackup(cli, {
    original: { RUNBOOK_DATA_DIR: original },
    restored: { RUNBOOK_DATA_DIR: restored },
    copy: () => cp(original, restored, { recursive: true, preserveTimestamps: true }),
  });
  expect(sent).toEqual([]);
});

test('a database in use is not taken for a restored one, and one that was only moved keeps its runs', async () => {
  const bot = await startBot();
  const steps = [{ name: 'check', type: 'assert', that: 'false' }];
  const run = await bot.admin.start(await bot.addRunbook({ name: 'check', steps }));
  const env = {
    MONGODB_URI: bot.mongodbUri,
    RUNBOOK_SECRET_KEY: 'k'.repeat(32),
    RUNBOOK_ADMINS: ADMIN,
    PORT: '0',
  };
  expect(await cli.run(['after-restore'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
  await bot.app.database.connection.collection('origin').updateOne({}, { $set: { mark: 'elsewhere' } });
  await bot.stop();

  expect(await cli.run(['after-restore', '--moved'], env)).toMatchObject({ code: 0 });
  const app = await startApp(readSettings(env));
  onTestFinished(app.stop);
  const authorization = `Bearer ${await app.services.operator.token(ADMIN, 'default')}`;
  expect((await apiClient(() => app.url, { authorization }).act(run, 'skip')).body.status).toBe('completed');
});
