import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { aws, call, useTeam } from './support.ts';

const { team, active, draft, audit } = useTeam();

async function pagingRunbook() {
  const connection = {
    type: 'http',
    base_url: team.target.origin,
    headers: { 'X-Key': 'header-secret' },
    secrets: { routing: 'body-secret' },
  };
  const saved = await ok(team.admin.put('connections/pager', connection));
  const slug = await active([
    {
      name: 'page',
      type: 'http',
      method: 'POST',
      connection: 'pager',
      url: '/page',
      body: '{{ secrets.routing }}',
    },
  ]);
  return { saved, slug };
}

test('secrets reach their origin, and are in no reply and nowhere in the database', async () => {
  const { saved, slug } = await pagingRunbook();
  expect(saved).toMatchObject({ header_names: ['X-Key'], secret_names: ['routing'] });
  const run = await team.admin.until(await team.admin.start(slug), 'completed');
  expect(team.target.requestsTo('/page')).toMatchObject([
    { headers: { 'x-key': 'header-secret' }, body: 'body-secret' },
  ]);
  const collections = await team.bot.app.database.connection.db!.collections();
  const stored = await Promise.all(collections.map((collection) => collection.find().toArray()));
  expect(
    JSON.stringify([saved, run, stored, await audit(), await ok(team.admin.get('connections'))]),
  ).not.toMatch(/(header|body)-secret/);
});

test('under another secret key, the step fails and names the cause', async () => {
  const { slug } = await pagingRunbook();
  await team.bot.restart({ RUNBOOK_SECRET_KEY: 'another key of at least 32 characters' });
  onTestFinished(() => team.bot.restart());
  expect((await team.admin.until(await team.admin.start(slug), 'paused')).steps[0].error).toContain(
    'RUNBOOK_SECRET_KEY',
  );
});

test.each([
  ['actions[0]', { type: 'aws', region: 'eu-west-1', actions: ['Describe*'] }],
  ['base_url', { type: 'http', base_url: 'https://user:hidden@example.com' }],
  ['headers.Host', { type: 'http', base_url: 'https://example.com', headers: { Host: 'x' } }],
  ['headers.Key', { type: 'http', base_url: 'https://example.com', headers: { Key: 'hidden\n' } }],
])('a bad %s is refused at its place, without being quoted', async (path, connection) => {
  const { status, body } = await team.admin.put('connections/bad', connection);
  expect([status, body.errors]).toMatchObject([422, [{ path, line: 1 }]]);
  expect(JSON.stringify(body)).not.toContain('hidden');
});

test('a connection that an active runbook reaches can be narrowed, but not deleted or made another type', async () => {
  const put = (actions: string[]) =>
    team.admin.put('connections/used', { type: 'aws', region: 'eu-west-1', actions });
  await ok(put(['rds:*']));
  const callee = await draft([aws('used')]);
  const top = await active([call(callee)]);
  expect((await ok(put([]))).warnings).toMatchObject([{ message: expect.stringContaining(callee) }]);
  expect((await team.admin.delete('connections/used')).body.detail).toContain(top);
  expect(
    (await team.admin.put('connections/used', { type: 'http', base_url: 'https://example.com' })).status,
  ).toBe(409);
  await ok(team.admin.put(`runbooks/${top}/status`, { status: 'disabled' }));
  await ok(team.admin.delete('connections/used'));
  expect((await team.admin.put(`runbooks/${top}/status`, { status: 'active' })).body.detail).toContain(
    'used',
  );
});

test('an allowlist may name a service that is never called, which allows nothing and gets a warning', async () => {
  const actions = ['rds:Describe*', 'secretsmanager:GetSecretValue'];
  const saved = await ok(team.admin.put('connections/copied', { type: 'aws', region: 'eu-west-1', actions }));
  expect(saved.warnings).toMatchObject([{ path: 'actions[1]' }]);
  const steps = [
    { name: 'read', type: 'aws', connection: 'copied', action: actions[1], params: { SecretId: 'a' } },
  ];
  expect((await team.admin.put('runbooks/peek', { name: 'Peek', steps })).status).toBe(422);
});

test('a header or secret that YAML reads as a number is text', async () => {
  const yaml =
    '{ type: http, base_url: "https://example.com", headers: { X-Version: 2 }, secrets: { pin: 1234 } }';
  expect(await ok(team.admin.put('connections/plain', yaml))).toMatchObject({
    header_names: ['X-Version'],
    secret_names: ['pin'],
  });
});
