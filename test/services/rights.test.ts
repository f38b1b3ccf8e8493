import { describe, expect, test } from 'vitest';
import { ROLES, type Role } from '../../src/core/actor.ts';
import { type ApiClient, type ApiReply, ok } from '../support/api-client.ts';
import { APPROVAL, aws, call, FAIL, SET, setStatus, useTeam } from './support.ts';

const { team, active, draft, save, newSlug, audit } = useTeam();
const RUNNERS: Role[] = ['admin', 'editor', 'worker'];
const EDITORS: Role[] = ['admin', 'editor'];
const ADMINS: Role[] = ['admin'];

const open = (who: ApiClient, slug: string, allowed = true) =>
  who.put(`runbooks/${slug}/workers`, { allowed });
const start = (who: ApiClient, slug: string, mode = 'test') => who.post(`runbooks/${slug}/runs`, { mode });
const act = (steps: object[], action: string) => async (who: ApiClient) =>
  who.act(await team.admin.start(await active(steps)), action);
const schedule = (who: ApiClient, runbook: string) =>
  who.put('triggers/yearly', { type: 'schedule', cron: '@yearly', enabled: false, runbook });
const workerGets = async (slug: string) => (await start(team.worker, slug)).status;
async function disabled(steps: object[]) {
  const slug = await active(steps);
  await ok(setStatus(team.admin, slug, 'disabled'));
  return slug;
}

const DEEDS: [string, readonly Role[], (who: ApiClient) => Promise<ApiReply>][] = [
  ['see runbooks', ROLES, (who) => who.get('runbooks')],
  ['see runs', ROLES, (who) => who.get('runs')],
  ['start a live run', RUNNERS, async (who) => start(who, await active([SET]), 'live')],
  ['start a test run', RUNNERS, async (who) => start(who, await active([SET]))],
  ['start a runbook with an aws step', EDITORS, async (who) => start(who, await active([aws('listed')]))],
  ['retry', RUNNERS, act([FAIL], 'retry')],
  ['skip', RUNNERS, act([FAIL], 'skip')],
  ['retry in a runbook with an aws step', EDITORS, act([FAIL, aws('listed')], 'retry')],
  ['cancel', RUNNERS, act([FAIL, aws('listed')], 'cancel')],
  ['approve', EDITORS, act([APPROVAL], 'approve')],
  ['reject', EDITORS, act([APPROVAL], 'reject')],
  ['skip an approval', EDITORS, act([APPROVAL], 'skip')],
  ['approve what names admins', ADMINS, act([{ ...APPROVAL, approvers: { roles: ['admin'] } }], 'approve')],
  ['answer', RUNNERS, act([{ name: 'tick', type: 'ask', message: 'Done?' }], 'answer')],
  ['disable', RUNNERS, async (who) => setStatus(who, await active([SET]), 'disabled')],
  ['send back to draft', RUNNERS, async (who) => setStatus(who, await disabled([SET]), 'draft')],
  ['create', EDITORS, (who) => save(who, newSlug(), [SET])],
  ['edit', EDITORS, async (who) => save(who, await active([SET]), [FAIL])],
  ['restore', EDITORS, async (who) => who.post(`runbooks/${await draft([SET])}/versions/1/restore`)],
  ['activate', EDITORS, async (who) => setStatus(who, await draft([SET]), 'active')],
  [
    'duplicate',
    EDITORS,
    async (who) => who.post(`runbooks/${await draft([SET])}/duplicate`, { slug: newSlug() }),
  ],
  ['delete', EDITORS, async (who) => who.delete(`runbooks/${await draft([SET])}`)],
  ['open to workers', EDITORS, async (who) => open(who, await draft([aws('listed')]))],
  ['close to workers', EDITORS, async (who) => open(who, await draft([aws('approved')]), false)],
  [
    'protect',
    ADMINS,
    async (who) => who.put(`runbooks/${await draft([SET])}/protected`, { protected: true }),
  ],
  ['write a step on an approved connection', ADMINS, (who) => save(who, newSlug(), [aws('approved')])],
  [
    'change the steps beside one',
    ADMINS,
    async (who) => save(who, await draft([aws('approved')]), [aws('approved'), SET]),
  ],
  [
    'duplicate one',
    ADMINS,
    async (who) => who.post(`runbooks/${await draft([aws('approved')])}/duplicate`, { slug: newSlug() }),
  ],
  [
    'activate its caller',
    ADMINS,
    async (who) => setStatus(who, await draft([call(await active([aws('approved')]))]), 'active'),
  ],
  ['open its caller', ADMINS, async (who) => open(who, await draft([call(await active([aws('approved')]))]))],
  ['save a trigger', EDITORS, async (who) => schedule(who, await draft([SET]))],
  [
    'put one on what reaches an approved connection',
    ADMINS,
    async (who) => schedule(who, await draft([call(await active([aws('approved')]))])),
  ],
  [
    'delete a trigger',
    EDITORS,
    async (who) => (await schedule(team.admin, await draft([SET]))) && who.delete('triggers/yearly'),
  ],
  ['save an agent', ADMINS, (who) => who.put('agents/helper', {})],
  ["replace an agent's token", ADMINS, (who) => who.post('agents/helper/token')],
  ['delete an agent', ADMINS, (who) => who.delete('agents/helper')],
  ['add a member', ADMINS, (who) => who.put('members/new@example.com', { role: 'viewer' })],
  [
    'remove a member',
    ADMINS,
    async (who) =>
      (await team.bot.member('viewer', 'gone@example.com')) && who.delete('members/gone@example.com'),
  ],
  ['set the default role', ADMINS, (who) => who.put('default-role', { role: null })],
  ['save a connection', ADMINS, (who) => who.put('connections/spare', { type: 'aws', region: 'us-east-1' })],
  ['delete a connection', ADMINS, (who) => who.delete('connections/spare')],
  ['make a token for a program', ADMINS, (who) => who.post('tokens', { name: 'ci', role: 'viewer' })],
  ['make a token of their own', ROLES, (who) => who.post('tokens', { name: 'laptop' })],
  ['create a project', ADMINS, (who) => who.post('/projects', { name: newSlug() })],
  ['bind a channel', ADMINS, (who) => who.put('channels/slack/C1')],
  ['read the audit log', ADMINS, (who) => who.get('audit')],
];

test.each(DEEDS)('who may %s: %j', async (_name, allowed, deed) => {
  for (const role of ROLES) {
    const { status } = await deed(team[role]);
    expect([role, status < 300 ? 'done' : status]).toEqual([role, allowed.includes(role) ? 'done' : 403]);
  }
});

test('a refusal says whom to ask, and is audited', async () => {
  const slug = await active([SET]);
  expect((await start(team.viewer, slug)).body.detail).toBe(
    "As a viewer, you can't start, retry or skip a run. Ask an admin: admin@example.com.",
  );
  expect((await audit())[0]).toMatchObject({
    actor: { id: 'viewer@example.com' },
    surface: 'api',
    action: 'run.start',
    target: slug,
    outcome: 'refused',
  });
});

test('a new role counts at once', async () => {
  const [person, slug] = [await team.bot.member('editor', 'moved@example.com'), await active([SET])];
  await ok(team.admin.put('members/moved@example.com', { role: 'viewer' }));
  expect((await start(person, slug)).status).toBe(403);
});

test("a program's token runs, but never approves or makes tokens", async () => {
  const program = team.bot.withToken(
    (await ok(team.admin.post('tokens', { name: 'ci', role: 'admin' }))).token,
  );
  const run = await program.start(await active([APPROVAL]));
  const replies = [
    await program.act(run, 'approve'),
    await program.act(run, 'skip'),
    await program.post('tokens', { name: 'x' }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([403, 403, 403]);
  expect(await audit()).toContainEqual(
    expect.objectContaining({
      action: 'run.approve',
      outcome: 'refused',
      actor: { kind: 'program', id: 'ci' },
    }),
  );
});

describe('workers', () => {
  test('are kept from an aws step two calls away, until the top runbook is opened', async () => {
    const top = await active([call(await active([call(await active([aws('listed')]))]))]);
    expect(await workerGets(top)).toBe(403);
    await ok(open(team.editor, top));
    expect((await team.worker.until(await ok(start(team.worker, top)), 'completed')).mode).toBe('test');
  });

  test('have nothing to be let into where no aws step is reached', async () => {
    expect((await open(team.admin, await active([SET]))).status).toBe(409);
  });

  test("lose a runbook when a callee's calls change, and undoing the edit doesn't give it back", async () => {
    const [callee, other] = [await active([aws('listed')]), await active([SET])];
    const top = await active([call(callee)]);
    await ok(open(team.editor, top));
    await ok(save(team.editor, callee, [aws('listed'), SET]));
    expect(await workerGets(top)).toBe(201);
    await ok(save(team.editor, callee, [aws('listed'), call(other)]));
    expect(await workerGets(top)).toBe(403);
    await ok(save(team.editor, callee, [aws('listed')]));
    expect(await workerGets(top)).toBe(403);
  });

  test('lose a runbook that starts to call directly what it had reached behind an approval', async () => {
    const leaf = await active([aws('listed')]);
    const gate = await active([APPROVAL, call(leaf)]);
    const top = await active([call(gate)]);
    await ok(open(team.editor, top));
    expect((await ok(save(team.editor, top, [call(leaf), call(gate)]))).workers.allowed).toBe(false);
    expect(await workerGets(top)).toBe(403);
    // Newest first: it was closed before the new version was there to be started.
    const { items } = await ok(team.admin.get('audit?limit=3'));
    expect(items.map(({ action }: any) => action)).toEqual(['run.start', 'runbook.save', 'runbook.workers']);
  });

  test('lose a runbook whose connection becomes approved', async () => {
    await ok(team.admin.put('connections/rising', { type: 'aws', region: 'eu-west-1', actions: ['rds:*'] }));
    const slug = await active([aws('rising')]);
    await ok(open(team.editor, slug));
    await ok(team.admin.put('connections/rising', { type: 'aws', region: 'eu-west-1', mode: 'approved' }));
    expect(await workerGets(slug)).toBe(403);
  });

  test('lose a runbook that an editor opened on a closed connection, when that becomes approved', async () => {
    const connection = { type: 'aws', region: 'eu-west-1', actions: ['rds:*'], workers: 'closed' };
    await ok(team.admin.put('connections/shut', connection));
    const slug = await active([aws('shut')]);
    await ok(open(team.editor, slug));
    await ok(team.admin.put('connections/shut', { ...connection, mode: 'approved' }));
    expect(await workerGets(slug)).toBe(403);
  });

  test('lose a runbook that leaves an approved connection and comes back to it', async () => {
    const slug = await active([aws('approved')]);
    await ok(open(team.admin, slug));
    await ok(save(team.admin, slug, [aws('listed')]));
    expect(await workerGets(slug)).toBe(201);
    await ok(save(team.admin, slug, [aws('approved')]));
    expect(await workerGets(slug)).toBe(403);
  });

  test('have, on an asynchronous child, the rights of the top-level run', async () => {
    const top = await active([call(await active([FAIL]), { mode: 'async' }), aws('listed')]);
    const { children } = await team.admin.until(await team.admin.start(top, {}, 'test'), 'completed');
    await team.admin.until(children[0], 'paused');
    expect((await team.worker.act(children[0], 'skip')).status).toBe(403);
  });

  test("can't pass a child's approval by cancelling the child, whatever its caller does on failure", async () => {
    const top = await active([call(await active([APPROVAL]), { on_failure: 'skip' }), SET]);
    const run = await team.worker.start(top);
    const { waiting } = await team.admin.until(run, { waiting: { step: 'confirm' } });
    await ok(team.worker.act({ id: waiting.run }, 'cancel'));
    await team.admin.until(run, { status: 'paused', ctx: {} });
    expect((await team.worker.act(run, 'skip')).status).toBe(403);
  });

  test('are kept from any step on a closed connection, even as one choice among others', async () => {
    const connection = { type: 'http', base_url: team.target.origin };
    await ok(team.admin.put('connections/staging', connection));
    await ok(team.admin.put('connections/prod', { ...connection, workers: 'closed' }));
    const inputs = { env: { type: 'choice', choices: ['staging', 'prod'], default: 'staging' } };
    const slug = await active([{ name: 'get', type: 'http', connection: '{{ inputs.env }}', url: '/' }], {
      inputs,
    });
    expect(await workerGets(slug)).toBe(403);
    await ok(open(team.editor, slug));
    expect(await workerGets(slug)).toBe(201);
  });

  test('have, on a child run, the rights of the top-level run as it was pinned', async () => {
    const top = await active([call(await active([FAIL])), aws('listed')]);
    const { waiting } = await team.admin.until(await team.admin.start(top, {}, 'test'), {
      waiting: { step: 'check' },
    });
    await ok(save(team.admin, top, [SET]));
    expect((await team.worker.act({ id: waiting.run }, 'skip')).status).toBe(403);
  });
});

test('only an admin edits or deletes a protected runbook', async () => {
  const slug = await draft([SET]);
  await ok(team.admin.put(`runbooks/${slug}/protected`, { protected: true }));
  expect((await save(team.editor, slug, [SET], { description: 'x' })).status).toBe(403);
  expect((await team.editor.delete(`runbooks/${slug}`)).status).toBe(403);
  expect((await save(team.admin, slug, [FAIL])).status).toBe(200);
});

test('a runbook that is only for calling can be called, and not started', async () => {
  const callee = await active([SET], { callable_only: true });
  expect((await start(team.admin, callee)).status).toBe(409);
  await team.admin.until(await team.admin.start(await active([call(callee)])), 'completed');
});
