import { expect, onTestFinished, test } from 'vitest';
import { ok } from './support/api-client.ts';
import { ADMIN, type BotOptions, startBot } from './support/bot.ts';
import { testDatabaseUri } from './support/database.ts';

async function setUp(options?: BotOptions) {
  const bot = await startBot(options);
  onTestFinished(bot.stop);
  return bot;
}

test('with no admins named, the example is ready to run, and carries on after a restart', async () => {
  const bot = await setUp({ env: { RUNBOOK_ADMINS: '' } });
  const run = await bot.admin.start('hello');
  expect(run).toMatchObject({
    number: 1,
    status: 'awaiting_approval',
    url: `${bot.url}/p/default/runs/${run.id}`,
  });

  await bot.restart();
  await ok(bot.admin.act(run, 'approve'));
  await bot.advance('3s');

  const { steps } = await bot.admin.until(run, 'completed');
  expect(steps.at(-1).output.message).toBe('Cleared 13% of the disk of web-1.');
  expect((await ok(bot.admin.get('runbooks/hello'))).version).toBe(1);
});

test('with admins named there is no local admin and no example, and one who was removed stays removed', async () => {
  const bot = await setUp({ env: { RUNBOOK_ADMINS: `${ADMIN}, second@example.com` } });
  await ok(bot.admin.delete('members/second@example.com'));
  await bot.restart({ RUNBOOK_ADMINS: `${ADMIN}, second@example.com, third@example.com` });
  expect((await ok(bot.admin.get('members'))).items.map(({ email }) => email)).toEqual([
    ADMIN,
    'third@example.com',
  ]);
  expect((await ok(bot.admin.get('runbooks'))).items).toEqual([]);
});

test('two processes that start together on an empty database set it up once', async () => {
  const options = { env: { RUNBOOK_ADMINS: '' }, mongodbUri: testDatabaseUri() };
  const [bot] = await Promise.all([setUp(options), setUp(options)]);
  expect((await ok(bot.admin.get('runbooks'))).items).toMatchObject([
    { slug: 'hello', version: 1, status: 'active' },
  ]);
});

test('it is ready only while the database answers', async () => {
  const bot = await startBot();
  onTestFinished(bot.app.stop);
  const statusOf = async (path: string) => (await fetch(bot.url + path)).status;
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 200]);
  await bot.app.database.connection.getClient().close();
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
});
