import { expect, test } from 'vitest';
import { PROJECT } from '../../src/api/route.ts';
import { ROUTES } from '../../src/api/routes/index.ts';
import { LIMITS } from '../../src/definition/limits.ts';
import { useTeam } from '../services/support.ts';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';

const { team, newSlug, draft } = useTeam();

test('no route answers without an identity', async () => {
  const stranger = team.bot.client({});
  for (const { method, path } of ROUTES) {
    expect([path, (await stranger[method](path.replaceAll(':', ''))).status]).toEqual([path, 401]);
  }
});

test("no route of a project answers another project's admin", async () => {
  await ok(team.admin.post('/projects', { name: 'other' }));
  const neighbour = await team.bot.as(ADMIN, 'other');
  for (const { method, path } of ROUTES.filter(({ path }) => path.startsWith(PROJECT))) {
    const place = path.replace(':project', 'default').replace(':service', 'slack').replace(/:\w+/g, '1');
    expect([method, path, (await neighbour[method](place)).status]).toEqual([method, path, 403]);
  }
});

test.each([
  ["curl's default type", 'application/x-www-form-urlencoded', Buffer.from('{"name": "café"}')],
  ['a byte-order mark and CRLF', 'application/yaml; charset=utf-8', Buffer.from('\uFEFFname: café\r\n')],
  ['Latin-1', 'text/yaml; charset=iso-8859-1', Buffer.from('name: café', 'latin1')],
  ['UTF-16', 'application/json; charset=utf-16', Buffer.from('\uFEFF{"name": "café"}', 'utf16le')],
])('a body with %s is read as meant', async (_name, type, body) => {
  expect((await ok(team.admin.put(`runbooks/${newSlug()}`, body, { 'content-type': type }))).name).toBe(
    'café',
  );
});

test.each([
  ['broken JSON', '{"role": '],
  ['nothing', ''],
  ['a list', '[]'],
  ['bytes that are not UTF-8', Buffer.from('role: café', 'latin1')],
])('%s in a body is refused with its line', async (_name, body) => {
  expect(await team.admin.put('members/a@example.com', body)).toMatchObject({
    status: 422,
    body: { errors: [{ line: 1 }] },
  });
});

test('a body may be as large as the limit, and no larger', async () => {
  const put = (size: number) => team.admin.put(`runbooks/${newSlug()}`, 'name: Large\n#'.padEnd(size, 'x'));
  expect((await put(LIMITS.fileBytes)).status).toBe(201);
  expect(await put(LIMITS.fileBytes + 1)).toMatchObject({
    status: 413,
    body: { detail: expect.stringContaining('1,048,576') },
  });
});

test('an error is a problem document, in the language that was asked for', async () => {
  const { status, headers, body } = await team.admin.get('/nowhere', {
    'accept-language': 'fr, ja-JP;q=0.8, en;q=0.5',
  });
  expect([status, headers.get('content-type')]).toEqual([404, 'application/problem+json; charset=utf-8']);
  expect(body).toMatchObject({
    status: 404,
    title: 'Not Found',
    detail: 'GET /api/v1/nowhere はありません。',
  });
  expect(headers.get('x-content-type-options')).toBe('nosniff');
});

test('an unknown query parameter is refused with the mend, by any call', async () => {
  const complaint = async (reply) => (await reply).body.errors[0].message;
  expect(await complaint(team.admin.get('runs?staus=paused'))).toContain('"status"');
  expect(await complaint(team.admin.get('runs?page=2'))).toContain('limit, cursor');
  expect(await complaint(team.admin.delete('members/viewer@example.com?dry_run'))).toContain('"dry_run"');
  await ok(team.admin.get('members/viewer@example.com'));
});

test('a list in a query takes commas or repeats, and a wrong item is quoted', async () => {
  await ok(team.admin.get('runs?status=paused,%20failed,&status=queued'));
  expect((await team.admin.get('runs?status=failed,Paused')).body.errors).toMatchObject([
    { path: 'status[1]', message: expect.stringMatching(/"Paused".*"paused"/) },
  ]);
});

test('a call without its body is told so', async () => {
  expect((await team.admin.post('runbooks/any/runs')).body.errors[0].message).toContain('has no body');
});

test('what was read can be changed and sent back, unless that would lose secrets', async () => {
  const runbook = await draft([]);
  const sendBack = async (path: string, first: object, change: object) =>
    (await ok(team.admin.put(path, first))) &&
    team.admin.put(path, { ...(await ok(team.admin.get(path))), ...change });
  const off = { enabled: false };
  const saved: [string, object, object][] = [
    ['triggers/t', { type: 'schedule', cron: '@yearly', runbook }, off],
    ['triggers/t', { type: 'alert', source: 'generic', secret: 'a secret', runbook }, off],
    ['agents/a', { runbooks: [runbook] }, { channel: 'console' }],
    ['connections/c', { type: 'aws', region: 'eu-west-1' }, { actions: ['rds:*'] }],
  ];
  for (const [path, first, change] of saved)
    expect(await ok(sendBack(path, first, change))).toMatchObject(change);
  const http = { type: 'http', base_url: team.target.origin, secrets: { key: 'a secret' } };
  expect((await sendBack('connections/c', http, {})).status).toBe(422);
});

test('a cache-buster is ignored, and so is paging of a list that comes whole', async () => {
  expect(await ok(team.admin.get('members?_=1&limit=1&cursor='))).toEqual(
    await ok(team.admin.get('members')),
  );
});

test.each([
  'runbooks/%E0%A4%A',
  'runbooks/%00',
  'runs/%00',
  'runs?limit=0',
  'runs?runbook=a&runbook=b',
  'runbooks/x/versions/1e400',
  'audit?cursor=_',
])("%s is the client's mistake", async (path) => {
  expect([400, 404, 422]).toContain((await team.admin.get(path)).status);
});
