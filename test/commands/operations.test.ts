import { cp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../../src/app.ts';
import { createLog } from '../../src/core/log.ts';
import { readSettings } from '../../src/settings.ts';
import { createCipher, purposeOf } from '../../src/store/cipher.ts';
import { openDatabase } from '../../src/store/database.ts';
import { createRecords } from '../../src/store/records.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from '../support/api-client.ts';
import { ADMIN, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';
import { testDatabaseUri } from '../support/database.ts';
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
  const rotate = (keys: object) => cli.call(['rotate-key'], { MONGODB_URI: bot.mongodbUri, ...keys });

  const refused = await rotate({ RUNBOOK_SECRET_KEY: after, RUNBOOK_OLD_SECRET_KEY: wrong });
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/0 of 3.*default\/pager.*default\/alert.*default\/helper/s);

  const both = { RUNBOOK_SECRET_KEY: after, RUNBOOK_OLD_SECRET_KEY: before };
  await bot.restart(both);
  await bot.admin.until(await bot.admin.start(runbook), 'completed');
  expect(await rotate(both)).toMatchObject({ code: 0, stdout: expect.stringContaining('3 of 3') });

  await bot.restart({ RUNBOOK_SECRET_KEY: after });
  expect((await bot.withToken(secret).post('hooks/alert', { name: 'down' })).status).toBe(202);
  await expect.poll(() => target.requests.map(({ headers }) => headers.key)).toEqual([secret, secret]);
  expect((await rotate({ RUNBOOK_SECRET_KEY: after })).stdout).toContain('0 of 3');
});

describe('a change of key that is cut short', () => {
  const [before, after] = ['a'.repeat(32), 'b'.repeat(32)];
  const projects = ['default', 'shop', 'shop', 'bank'];

  /** Four secrets under the old key. An edit in `shop` holds `rotate-key` up at the second. */
  async function heldHalfway() {
    const bot = await startBot({ env: { RUNBOOK_SECRET_KEY: before } });
    for (const name of ['shop', 'bank']) await ok(bot.admin.post('/projects', { name }));
    const save = async (index: number, secret: string) =>
      ok(
        (await bot.as(ADMIN, projects[index])).put(`connections/c${index}`, {
          type: 'http',
          base_url: 'https://example.com',
          headers: { key: secret },
        }),
      );
    for (const index of projects.keys()) await save(index, `secret ${index}`);
    const database = await openDatabase({ mongodbUri: bot.mongodbUri, dataDir: '' }, createLog('silent'));
    onTestFinished(async () => void (await Promise.all([bot.stop(), database.close()])));
    const records = createRecords(database, after, before);
    const keys = async () => (await records.sealedSecrets()).map(({ key }) => key);
    const secretsUnder = async (key: string, oldKey?: string) => {
      const stored = await database.db.collection('connections').find().toArray();
      return stored.map(({ project, name, sealed }) => {
        const text = createCipher(key, oldKey).open(sealed, purposeOf('connection', `${project}/${name}`));
        return /secret \w+/.exec(text ?? '')?.[0];
      });
    };
    const release = await new Promise<() => void>(
      (held) => void records.editLock('shop', () => new Promise<void>(held)),
    );
    onTestFinished(() => release());
    const env = { MONGODB_URI: bot.mongodbUri, RUNBOOK_SECRET_KEY: after, RUNBOOK_OLD_SECRET_KEY: before };
    const rotation = cli.start(['rotate-key'], env);
    await expect.poll(keys).toEqual(['current', 'old', 'old', 'old']);
    // Once the lock of the first project is free again, the command is at the second.
    await records.editLock('default', async () => {});
    return {
      rotation,
      release,
      keys,
      secretsUnder,
      save,
      database,
      again: () => cli.call(['rotate-key'], env),
    };
  }
  const all = projects.map((_project, index) => `secret ${index}`);

  test('by SIGKILL loses no secret, and the next one finishes it', async () => {
    const { rotation, release, secretsUnder, again } = await heldHalfway();
    expect(await rotation.stop('SIGKILL')).toMatchObject({ stdout: '' });
    release();
    expect(await secretsUnder(after, before)).toEqual(all);
    expect(await again()).toMatchObject({ code: 0, stdout: expect.stringContaining('3 of 4') });
    expect(await secretsUnder(after)).toEqual(all);
  });

  test('by Ctrl-C says so, and leaves no project locked', async () => {
    const { rotation, release, keys, database } = await heldHalfway();
    const ended = rotation.stop('SIGINT');
    await expect.poll(() => rotation.output.stderr).toContain('Stopping');
    release();
    expect(await ended).toMatchObject({ code: 130, stdout: '', stderr: expect.stringContaining('again') });
    expect((await keys()).slice(2)).toEqual(['old', 'old']);
    await expect.poll(() => database.db.collection('edit_locks').countDocuments()).toBe(0);
  });

  test('or overtaken by a server with the old key keeps the newer secret, and moves it too', async () => {
    const { rotation, release, secretsUnder, save } = await heldHalfway();
    await save(0, 'secret newer');
    await save(3, 'secret newest');
    release();
    expect(await rotation.ended).toMatchObject({ code: 0 });
    expect(await secretsUnder(after)).toEqual(['secret newer', 'secret 1', 'secret 2', 'secret newest']);
  });
});

test.each(['rotate-key', 'after-restore'])('%s in the wrong place claims no success', async (command) => {
  const folder = await cli.folder();
  const refused = { code: 1, stdout: '', stderr: expect.stringContaining('No server has used') };
  expect(await cli.call([command], { RUNBOOK_DATA_DIR: folder })).toEqual(refused);
  expect(await readdir(folder)).toEqual([]);
  const mistyped = { MONGODB_URI: testDatabaseUri(), RUNBOOK_SECRET_KEY: 'k'.repeat(32) };
  expect(await cli.call([command], mistyped)).toEqual(refused);
});

test('where there are no secrets, nobody is told to drop the old key', async () => {
  const env = { MONGODB_URI: testDatabaseUri(), RUNBOOK_SECRET_KEY: 'k'.repeat(32), RUNBOOK_ADMINS: ADMIN };
  await cli.call(['token', ADMIN], env);
  expect((await cli.call(['rotate-key'], env)).stdout).toMatch(/^There are no secrets in/);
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
  expect(await cli.call(['after-restore'], env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
  await bot.app.database.connection.collection('origin').updateOne({}, { $set: { mark: 'elsewhere' } });
  await bot.stop();

  expect(await cli.call(['after-restore', '--moved'], env)).toMatchObject({ code: 0 });
  const app = await startApp(readSettings(env));
  onTestFinished(app.stop);
  const authorization = `Bearer ${await app.services.operator.token(ADMIN, 'default')}`;
  expect((await apiClient(() => app.url, { authorization }).act(run, 'skip')).body.status).toBe('completed');
});
