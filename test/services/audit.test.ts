import { expect, onTestFinished, test } from 'vitest';
import { ROUTES } from '../../src/api/routes/index.ts';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';
import { aws, SET, useTeam } from './support.ts';

const { team, draft, audit } = useTeam();

/** Until the test ends, the database takes no document into this collection. */
async function refuseWritesTo(collMod: string) {
  const validate = (validator: object) => team.bot.app.database.db.command({ collMod, validator });
  await validate({ never: true });
  onTestFinished(async () => {
    await validate({});
    expect(team.bot.errors.splice(0).filter((line) => !line.includes('failed validation'))).toEqual([]);
  });
}

async function everythingStored() {
  const { db } = team.bot.app.database;
  const names = (await db.listCollections().toArray()).map(({ name }) => name).sort();
  const lasting = names.filter((name) => !['agendaJobs', 'processes', 'publishers'].includes(name));
  return Promise.all(lasting.map(async (name) => [name, await db.collection(name).find().toArray()]));
}

test('while the audit log takes no entries, no call changes anything', async () => {
  const { admin } = team;
  const slug = await draft([SET]);
  await ok(admin.put(`runbooks/${slug}`, { name: slug, steps: [aws('listed')] }));
  const schedule = { type: 'schedule', cron: '@yearly', runbook: slug };
  await ok(admin.put('triggers/yearly', schedule));
  await ok(admin.put('agents/helper', {}));
  await ok(admin.put('channels/slack/C1'));
  const { id } = await ok(admin.post('tokens', { name: 'old' }));
  const changes: ['put' | 'post' | 'delete', string, object?][] = [
    ['put', `runbooks/${slug}`, { name: 'Changed' }],
    ['put', `runbooks/${slug}/status`, { status: 'active' }],
    ['put', `runbooks/${slug}/workers`, { allowed: true }],
    ['put', `runbooks/${slug}/protected`, { protected: true }],
    ['post', `runbooks/${slug}/duplicate`, { slug: 'copy' }],
    ['post', `runbooks/${slug}/versions/1/restore`],
    ['delete', `runbooks/${slug}`],
    ['put', 'members/new@example.com', { role: 'admin' }],
    ['delete', 'members/viewer@example.com'],
    ['post', 'tokens', { name: 'new' }],
    ['delete', `tokens/${id}`],
    ['put', '/me/preferences', { email: false }],
    ['put', 'connections/new', { type: 'aws', region: 'eu-west-1' }],
    ['delete', 'connections/approved'],
    ['put', 'triggers/new', schedule],
    ['delete', 'triggers/yearly'],
    ['put', 'agents/new', {}],
    ['post', 'agents/helper/token'],
    ['delete', 'agents/helper'],
    ['post', '/projects', { name: 'new' }],
    ['put', 'default-role', { role: 'worker' }],
    ['put', 'channels/slack/C2'],
    ['delete', 'channels/slack/C1'],
  ];
  // A run's entries follow from its journal, and reading a notification is no deed.
  const changing = ROUTES.filter(({ method, path }) => method !== 'get' && !/runs|inbox/.test(path));
  expect(changes).toHaveLength(changing.length);

  const before = await everythingStored();
  await refuseWritesTo('audit');
  for (const [method, path, body] of changes)
    expect([path, (await admin[method](path, body)).status]).toEqual([path, 500]);
  await expect(team.bot.app.services.operator.signInLink(ADMIN, 'default')).rejects.toThrow();
  await expect(team.bot.app.services.operator.token(ADMIN, 'default')).rejects.toThrow();
  expect(await everythingStored()).toEqual(before);
});

test('a change that the database would not take is followed by an entry that says so', async () => {
  await refuseWritesTo('members');
  expect((await team.admin.put('members/new@example.com', { role: 'viewer' })).status).toBe(500);
  expect((await audit()).slice(0, 2)).toMatchObject([
    {
      action: 'member.set',
      outcome: 'refused',
      reason: expect.stringContaining('may not have taken effect'),
    },
    { action: 'member.set', outcome: 'done' },
  ]);
});

test('a refused change has no entry that says it was done', async () => {
  await ok(team.admin.post('/projects', { name: 'other' }));
  await ok((await team.bot.as(ADMIN, 'other')).put('channels/slack/C9'));
  expect((await team.admin.put('channels/slack/C9')).status).toBe(409);
  expect((await team.admin.delete('channels/slack/C9')).status).toBe(404);
  const entries = (await audit()).filter(({ target }) => target === 'slack:C9');
  expect(entries.map(({ outcome }) => outcome)).toEqual(['refused', 'refused']);
});

test.each([
  ['members/a@example.com', { role: 'hunter2' }],
  ['connections/broken', 'secrets: { key: "hunter2'],
])('a change to %s that cannot be read is on the record, without its body', async (path, body) => {
  expect((await team.editor.put(path, body)).status).toBe(422);
  const [entry] = await audit();
  expect(entry).toMatchObject({
    actor: { id: 'editor@example.com' },
    action: 'request',
    target: `PUT /projects/default/${path}`,
    outcome: 'refused',
  });
  expect(JSON.stringify(entry)).not.toContain('hunter2');
});
