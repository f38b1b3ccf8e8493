import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { startBot } from '../support/bot.ts';

const EDITOR = 'editor@example.com';

/** An editor who has been told `one`, `two` and `three`. */
async function told() {
  const bot = await startBot();
  onTestFinished(bot.stop);
  const editor = await bot.member('editor');
  const to = { roles: ['editor'] };
  const steps = ['one', 'two', 'three'].map((name) => ({ name, type: 'notify', message: name, to }));
  const run = await bot.admin.start(await bot.addRunbook({ name: 'Tell', steps }));
  await expect.poll(async () => (await ok(editor.get('/inbox'))).unread).toBe(3);
  return { bot, editor, run };
}

test('the inbox is paged, counts what is unread, and is marked only by its owner', async () => {
  const { bot, editor, run } = await told();
  const first = await ok(editor.get('/inbox?limit=2'));
  const rest = await ok(editor.get(`/inbox?cursor=${first.next}`));
  expect([...first.items, ...rest.items].map(({ text }) => text)).toEqual(['three', 'two', 'one']);
  expect(rest).toMatchObject({
    next: null,
    items: [
      {
        ...{ kind: 'notify', project: 'default', summary: 'one · Tell #1', read_at: null },
        run: { id: run.id, number: 1, runbook: 'tell', mode: 'live' },
        url: `${bot.url}/p/default/runs/${run.id}`,
      },
    ],
  });

  const ids = [rest.items[0].id];
  await ok(bot.admin.post('/inbox/read', { ids }));
  expect(await ok(bot.admin.get('/inbox'))).toEqual({ items: [], next: null, unread: 0 });
  expect(await ok(editor.post('/inbox/read', { ids: [] }))).toEqual({ unread: 3 });
  expect(await ok(editor.post('/inbox/read', { ids }))).toEqual({ unread: 2 });
  expect((await ok(editor.get('/inbox?unread=true'))).items).toHaveLength(2);
  expect(await ok(editor.post('/inbox/read', {}))).toEqual({ unread: 0 });
  expect((await editor.get('/inbox?cursor=x')).status).toBe(422);
});

test("it shows nothing of another token's project, of a project one has left, or past retention", async () => {
  const { bot, editor } = await told();
  const inWeb = { actor: { kind: 'person', id: EDITOR }, surface: 'web', project: 'default' } as const;
  const seen = async () => (await bot.app.services.inbox.list(inWeb, { limit: 9 })).items.length;
  await ok(bot.admin.post('/projects', { name: 'other' }));
  await ok((await bot.as('admin@example.com', 'other')).put(`members/${EDITOR}`, { role: 'viewer' }));
  expect((await ok((await bot.as(EDITOR, 'other')).get('/inbox'))).unread).toBe(0);

  await ok(bot.admin.delete(`members/${EDITOR}`));
  expect([await seen(), (await editor.get('/inbox')).status]).toEqual([0, 401]);
  await bot.member('editor');
  expect(await seen()).toBe(3);
  await bot.advance('91d');
  expect(await seen()).toBe(0);
});

test("preferences change one at a time, are on the record, and are no program's", async () => {
  const { bot, editor } = await told();
  await ok(editor.put('/me/preferences', { locale: 'ja', kinds: { notify: false } }));
  await ok(editor.put('/me/preferences', {}));
  expect(await ok(editor.put('/me/preferences', { kinds: { failure: false } }))).toMatchObject({
    locale: 'ja',
    email: true,
    kinds: { notify: false, failure: false, approval: true },
  });
  expect(await ok(bot.admin.get('/me/preferences'))).toMatchObject({ locale: null, kinds: { notify: true } });
  expect((await editor.put('/me/preferences', { kinds: { nonsense: false } })).status).toBe(422);
  expect((await ok(bot.admin.get('audit?outcome=done'))).items[0]).toMatchObject({
    action: 'preferences.set',
  });

  const { token } = await ok(bot.admin.post('tokens', { name: EDITOR.split('@')[0], role: 'admin' }));
  for (const path of ['/inbox', '/me/preferences'])
    expect((await bot.withToken(token).get(path)).status).toBe(403);
});
