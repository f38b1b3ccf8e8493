import { expect, onTestFinished, test } from 'vitest';
import { locateRunbook } from '../../src/services/callers.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { ADMIN, startBot } from '../support/bot.ts';
import { APPROVAL, useTeam } from './support.ts';

const { team, active, audit, newSlug } = useTeam();
const inSlack = (email: string | undefined, id = 'C0') =>
  team.bot.app.services.callers.identify({ email, id: 'U1', channel: { service: 'slack', id } }, 'slack');
async function newProject() {
  const { name } = await ok(team.admin.post('/projects', { name: newSlug() }));
  return { name, admin: await team.bot.as(ADMIN, name) };
}

test('the last admin can neither leave nor step down', async () => {
  expect((await team.admin.delete(`members/${ADMIN}`)).status).toBe(409);
  expect((await team.admin.put('members/Admin@Example.com', { role: 'editor' })).status).toBe(409);
});

test('when two admins leave at once, through two processes, one stays', async () => {
  const second = await startBot({ mongodbUri: team.bot.mongodbUri });
  onTestFinished(second.stop);
  const { name, admin } = await newProject();
  await ok(admin.put('members/two@example.com', { role: 'admin' }));
  const other = await second.as('two@example.com', name);
  const replies = await Promise.all([
    admin.delete(`members/${ADMIN}`),
    other.delete('members/two@example.com'),
  ]);
  expect(replies.map(({ status }) => status).sort()).toEqual([204, 409]);
});

test('a member is an e-mail address', async () => {
  expect(await team.admin.put('members/nobody', { role: 'viewer' })).toMatchObject({
    status: 422,
    body: { errors: [{ path: 'email' }] },
  });
});

test("a removed member's token stays dead when they come back", async () => {
  const person = await team.bot.member('editor', 'left@example.com');
  await ok(team.admin.delete('members/left@example.com'));
  await ok(team.admin.put('members/left@example.com', { role: 'editor' }));
  expect((await person.get('runbooks')).status).toBe(401);
});

test('a token is shown once, stored as a hash, and revoked by its holder or an admin', async () => {
  const { id, token } = await ok(team.worker.post('tokens', { name: 'laptop' }));
  const stored = await team.bot.app.database.connection.collection('credentials').find().toArray();
  expect(JSON.stringify([stored, await audit(), await ok(team.admin.get('tokens'))])).not.toContain(
    token.slice(3),
  );
  expect((await team.editor.delete(`tokens/${id}`)).status).toBe(404);
  expect((await ok(team.bot.withToken(token).get('/me'))).email).toBe('worker@example.com');
  await ok(team.worker.delete(`tokens/${id}`));
  expect((await team.bot.withToken(token).get('/me')).status).toBe(401);
});

test('a token ends with the one that made it, at any remove, and with no other', async () => {
  const make = async (who: ApiClient, more = {}) => {
    const made = await ok(who.post('tokens', { name: 'made', ...more }));
    return { ...made, client: team.bot.withToken(made.token) };
  };
  const [leaked, sibling] = [await make(team.admin), await make(team.admin)];
  const child = await make(leaked.client);
  const grandchild = await make(child.client, { role: 'admin' });
  expect(grandchild.made_with).toBe(child.id);
  await ok(team.admin.delete(`tokens/${leaked.id}`));
  const replies = await Promise.all(
    [leaked, child, grandchild, sibling].map(({ client }) => client.get('/me')),
  );
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 200]);
});

test('a token that is revoked after it was let in makes no other', async () => {
  const { id, token } = await ok(team.admin.post('tokens', { name: 'leaked' }));
  const { signIns, tokens } = team.bot.app.services;
  const caller = await signIns.authenticate(token, 'token');
  await ok(team.admin.delete(`tokens/${id}`));
  await expect(tokens.create(caller, { name: 'late' })).rejects.toMatchObject({ kind: 'unauthenticated' });
});

test("a program's token outlasts the admin who made it signed in, but not one who used a token", async () => {
  const email = 'leaver@example.com';
  const request = { name: 'ci', role: 'editor' } as const;
  const byToken = await ok((await team.bot.member('admin', email)).post('tokens', request));
  const signedIn = await team.bot.app.services.tokens.create(await inSlack(email), request);
  await ok(team.admin.delete(`members/${email}`));
  expect((await team.bot.withToken(byToken.token).get('/me')).status).toBe(401);
  expect((await team.bot.withToken(signedIn.secret).get('/me')).status).toBe(200);
});

test('nothing crosses projects', async () => {
  const { name, admin } = await newProject();
  const slug = await active([APPROVAL]);
  const run = await team.admin.start(slug);
  for (const path of [
    `runs/${run.id}`,
    `runs/${run.number}`,
    `runs/${run.id}/logs`,
    `runbooks/${slug}`,
    'connections/listed',
  ]) {
    expect((await admin.get(path)).status).toBe(404);
  }
  expect((await admin.act(run, 'approve')).status).toBe(404);
  expect((await team.admin.get(`/projects/${name}/runbooks`)).status).toBe(403);
  expect((await team.admin.get('/projects/nowhere/runbooks')).status).toBe(404);
  expect((await team.admin.post('/projects', { name })).status).toBe(409);
});

test("in chat the project is the channel's, else the person's only one, else the default", async () => {
  const { name, admin } = await newProject();
  await ok(admin.put('members/only@example.com', { role: 'worker' }));
  expect((await admin.put('channels/slack/%23ops')).body.detail).toContain('Give its id');
  await ok(admin.put('channels/slack/C7'));
  expect((await team.admin.put('channels/slack/C7')).status).toBe(409);
  const callers = [await inSlack(ADMIN, 'C7'), await inSlack('Only@example.com'), await inSlack(ADMIN)];
  expect(callers.map(({ project }) => project)).toEqual([name, name, 'default']);
  expect(locateRunbook(callers[2]!, `${name}/Deploy`)).toMatchObject({
    caller: { project: name },
    slug: 'deploy',
  });
  await ok(admin.delete('channels/slack/C7'));
  expect((await inSlack(ADMIN, 'C7')).project).toBe('default');
});

test('a stranger is told whom to ask; a default role covers the workspace, but no guest', async () => {
  const { callers, tokens } = team.bot.app.services;
  const [stranger, guest] = [await inSlack('new@example.com'), await inSlack(undefined)];
  await expect(callers.whoami(stranger)).rejects.toThrow(
    `You are not a member here. Ask an admin: ${ADMIN}.`,
  );
  expect((await audit())[0]).toMatchObject({
    actor: { id: 'new@example.com' },
    surface: 'slack',
    outcome: 'refused',
  });
  expect((await team.admin.put('default-role', { role: 'editor' })).status).toBe(422);
  await ok(team.admin.put('default-role', { role: 'worker' }));
  onTestFinished(() => ok(team.admin.put('default-role', { role: null })));
  expect(await callers.whoami(stranger)).toEqual({ role: 'worker', rights: ['see', 'run', 'stop'] });
  await expect(tokens.create(stranger, { name: 'mine' })).rejects.toMatchObject({ kind: 'forbidden' });
  await expect(callers.whoami(guest)).rejects.toMatchObject({ kind: 'forbidden' });
});

test('people are found by role or address, among members only', async () => {
  const found = await team.bot.app.services.members.matching('default', {
    roles: ['admin'],
    members: ['worker@example.com', 'no@example.com'],
  });
  expect(found.map(({ email }) => email)).toEqual([ADMIN, 'worker@example.com']);
});

test('the audit log is narrowed by person, action and outcome', async () => {
  const person = await team.bot.member('editor', 'watched@example.com');
  await ok(person.post('tokens', { name: 'laptop' }));
  await person.post('tokens', { name: 'ci', role: 'admin' });
  await person.put('default-role', { role: 'worker' });
  const found = async (query: string) =>
    (await ok(team.admin.get(`audit?actor=Watched@example.com&${query}`))).items.map(({ target }) => target);
  expect(await found('action=&outcome=')).toEqual(['default', 'ci', 'laptop']);
  expect(await found('action=token.create')).toEqual(['ci', 'laptop']);
  expect(await found('outcome=refused')).toEqual(['default', 'ci']);
  expect(await found('outcome=done')).toEqual(['laptop']);
});

test("a program can't revoke the token of a namesake with another role", async () => {
  const issue = (role: string) => ok(team.admin.post('tokens', { name: 'deploy', role }));
  const [strong, weak] = [await issue('admin'), await issue('viewer')];
  expect((await team.bot.withToken(weak.token).delete(`tokens/${strong.id}`)).status).toBe(404);
});

test('the audit log comes in pages that miss nothing', async () => {
  const all = await audit();
  const paged: unknown[] = [];
  for (let cursor = ''; cursor !== null; ) {
    const { items, next } = await ok(team.admin.get(`audit?limit=7&cursor=${cursor}`));
    paged.push(...items);
    cursor = next;
  }
  expect(paged.slice(-all.length)).toEqual(all);
});
