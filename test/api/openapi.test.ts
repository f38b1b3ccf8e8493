import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { HEADERS, keyOf, OPERATIONS } from '../../src/api/openapi/operations.ts';
import { REPLIES } from '../../src/api/openapi/replies/index.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';

const HOOK_SECRET = 'a secret of a good length';
const CHILD = { name: 'Child', steps: [{ name: 'ask', type: 'ask', message: 'Done?' }] };
const PARENT = {
  name: 'Parent',
  description: 'Has a step of most shapes.',
  estimated_minutes: 5,
  lock: { key: 'web' },
  steps: [
    { name: 'health', type: 'http', url: 'https://status.example.com', mock: { status_code: 200 } },
    { name: 'each', type: 'for_each', items: [1], steps: [{ name: 'keep', type: 'set', vars: { a: 1 } }] },
    { name: 'tell', type: 'notify', to: { roles: ['admin'] }, message: 'Hello', send_in_test: true },
    { name: 'confirm', type: 'approval', approvers: { roles: ['admin'] } },
    { name: 'child', type: 'call', runbook: 'child' },
  ],
};

const ajv = new Ajv2020({ strict: false, validateFormats: false, allErrors: true });
const succeeded = new Set<string>();
let bot: Bot;
let document: any;

beforeAll(async () => {
  bot = await startBot();
  document = await ok(bot.client({}).get('/openapi.json'));
  ajv.addSchema(document, 'api');
});
afterAll(() => bot.stop());

function faultsOf(value: unknown, schema: object) {
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')));
  return validate(value) ? [] : validate.errors;
}

/** Makes a call, and holds its request and its reply to the document. */
async function call(line: string, body?: unknown, client: ApiClient = bot.admin, status?: number) {
  const [method, place] = line.split(' ') as ['get' | 'put' | 'post' | 'delete', string];
  const path = (place.startsWith('/') ? place : `/projects/default/${place}`).split('?')[0]!;
  const pattern = Object.keys(document.paths).find((each) =>
    new RegExp(`^${each.replace(/\{\w+\}/g, '[^/]+')}$`).test(path),
  )!;
  const { operationId, requestBody, responses } = document.paths[pattern][method];
  const reply = await (method === 'get' ? client.get(place) : client[method](place, body));
  if (status) expect(reply.status, line).toBe(status);
  else {
    await ok(reply);
    succeeded.add(operationId);
    if (body) expect(faultsOf(body, requestBody.content['application/json'].schema), line).toEqual([]);
  }
  expect(Object.keys(responses), line).toContain(String(reply.status));
  const { content, headers = {} } = status ? document.components.responses[status] : responses[reply.status];
  const type = reply.headers.get('content-type')?.split(';')[0];
  expect(Object.keys(content ?? {}), line).toEqual(type ? [type] : []);
  for (const name of Object.keys(headers)) expect(reply.headers.has(name), `${line}: ${name}`).toBe(true);
  const values = type === 'application/x-ndjson' ? reply.body : [reply.body];
  if (type) for (const value of values) expect.soft(faultsOf(value, content[type].schema), line).toEqual([]);
  return reply.body;
}

async function calls(...lines: string[]) {
  for (const line of lines) await call(line);
}

const operations = () => Object.values<any>(document.paths).flatMap((path) => Object.values<any>(path));

test('every route has its reply described, and nothing else has', () => {
  const keys = OPERATIONS.map(keyOf);
  expect(Object.keys(REPLIES).sort()).toEqual(keys.toSorted());
  expect(keys).toEqual(expect.arrayContaining(Object.keys(HEADERS)));
});

test('the document needs no token, names each call once, and all its references lead somewhere', () => {
  expect(document.openapi).toBe('3.1.0');
  expect(new Set(operations().map(({ operationId }) => operationId)).size).toBe(OPERATIONS.length);
  for (const [, pointer] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]*)"/g))
    expect(document).toHaveProperty(pointer!.split('/'));
  for (const schema of Object.values<object>(document.components.schemas))
    expect(ajv.validateSchema(schema), ajv.errorsText()).toBe(true);
  const save = document.paths['/projects/{project}/runbooks/{slug}'].put;
  expect(save.parameters.map(({ name }) => name)).toEqual(['project', 'slug', 'If-Match']);
  const { schema } = save.requestBody.content['application/yaml'];
  expect(faultsOf({ name: 'Bad', steps: [{ name: 'a', type: 'wait' }] }, schema)).not.toEqual([]);
});

test('a real bot answers every call as the document says', async () => {
  await tourRunbooks();
  await tourRuns();
  await tourIntegrations();
  await tourPeople();
  await call('get runbooks', undefined, bot.client({}), 401);
  await call('get runs/999', undefined, bot.admin, 404);
  await call('put runbooks/bad', { name: 'Bad', stepz: [] }, bot.admin, 422);
  await calls('get audit', 'get /openapi.json');
  expect(operations().flatMap(({ operationId: id }) => (succeeded.has(id) ? [] : id))).toEqual([]);
});

async function tourRunbooks() {
  await bot.addRunbook(CHILD);
  await call('put runbooks/parent', { name: 'Parent' });
  await call('put runbooks/parent', PARENT);
  await call('put runbooks/parent/status', { status: 'active' });
  await call('put runbooks/parent/workers', { allowed: false });
  await call('put runbooks/parent/protected', { protected: true });
  await call('post runbooks/parent/duplicate', { slug: 'copy' });
  await calls('delete runbooks/copy', 'get runbooks/parent/versions', 'get runbooks/parent/versions/1');
  await calls('get runbooks/parent/versions/2/diff', 'post runbooks/parent/versions/2/restore');
}

async function tourRuns() {
  const run = await call('post runbooks/parent/runs', { mode: 'test' });
  await bot.admin.until(run, 'awaiting_approval');
  await calls('get waiting', `get runs/${run.id}/view`);
  await call(`post runs/${run.id}/actions`, { action: 'approve', comment: 'Go' });
  await bot.admin.until(run, { waiting: { step: 'ask' } });
  await call(`get runs/${run.id}`);
  await call(`post runs/${run.id}/actions`, { action: 'cancel' });
  await bot.admin.until(run, 'cancelled');
  await calls(...['', '/steps', '/acts', '/logs', '/timeline'].map((part) => `get runs/${run.id}${part}`));
  await calls('get runs?status=cancelled,failed', 'get runbooks?limit=1', 'get runbooks/parent');
}

async function tourIntegrations() {
  await call('put connections/prod', { type: 'aws', region: 'eu-west-1', actions: ['rds:Describe*'] });
  const pager = { type: 'http', base_url: 'https://pager.example.com' };
  await call('put connections/pager', { ...pager, secrets: { key: 'a long value' } });
  await call('put connections/pager', { ...pager, secrets: { key: null } });
  await calls('get connections', 'get connections/pager', 'delete connections/pager');

  const webhook = { webhook_url: 'https://agent.example.com', secret: 'short' };
  await call('put agents/triage', { runbooks: ['child'], channel: 'console', ...webhook });
  await calls('get agents', 'get agents/triage', 'post agents/triage/token', 'delete agents/triage');

  const runbook = 'child';
  await call('put triggers/yearly', { type: 'schedule', cron: '0 0 1 1 *', runbook });
  await call('put triggers/incidents', { type: 'incident_channel', pattern: 'inc-*', runbook });
  await call('put triggers/alerts', { type: 'alert', source: 'generic', secret: HOOK_SECRET, runbook });
  await call('post hooks/alerts', { name: 'HighLatency' }, bot.withToken(HOOK_SECRET));
  const latestRun = async () => (await ok(bot.admin.get('triggers/alerts'))).history[0].run;
  await expect.poll(latestRun).toBeTruthy();
  await calls('get triggers', 'get triggers/alerts', 'delete triggers/yearly');
}

async function tourPeople() {
  await call('put members/kim@example.com', { role: 'worker' });
  await calls('get members', 'get members/kim@example.com', 'delete members/kim@example.com');
  const { id } = await call('post tokens', { name: 'ci', role: 'editor' });
  await calls('get tokens', `delete tokens/${id}`);
  await call('put default-role', { role: 'viewer' });
  await call('post /projects', { name: 'payments' });
  await calls('put channels/slack/C1', 'get /projects/default', 'delete channels/slack/C1', 'get /projects');

  await expect.poll(async () => (await call('get /inbox')).unread).toBeGreaterThan(0);
  await call('post /inbox/read', {});
  await call('put /me/preferences', { locale: 'ja', kinds: { failure: false } });
  await calls('get /inbox', 'get /me/preferences', 'get /me');

  const browser = bot.client({ origin: bot.url });
  const link = await bot.app.services.operator.signInLink(ADMIN, 'default');
  await call('post /session', { token: new URL(link).hash.slice(1) }, browser);
  await call('delete /session', undefined, browser);
}
