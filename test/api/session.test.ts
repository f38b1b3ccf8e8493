import { expect, test } from 'vitest';
import { SET, useTeam } from '../services/support.ts';
import { ok } from '../support/api-client.ts';

const { team, newSlug, save } = useTeam();
const linkFor = (email: string) => team.bot.app.services.operator.signInLink(email, 'default');
const spend = (link: string, headers = {}) =>
  team.bot.client(headers).post('/session', { token: new URL(link).hash.slice(1) });

async function signIn(email: string) {
  const [setCookie = ''] = (await spend(await linkFor(email))).headers.getSetCookie();
  const cookie = setCookie.split(';')[0]!;
  return { setCookie, cookie, page: team.bot.client({ cookie, origin: team.bot.url }) };
}

test('a link survives a preview, and works once', async () => {
  const link = await linkFor('editor@example.com');
  await fetch(link);
  const replies = await Promise.all([spend(link), spend(link)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 401]);
});

test('a session acts as its member until they sign out', async () => {
  const { page, setCookie } = await signIn('editor@example.com');
  expect(setCookie).toMatch(/HttpOnly; SameSite=Lax/);
  expect(await ok(page.get('/me'))).toMatchObject({
    email: 'editor@example.com',
    projects: [{ name: 'default', role: 'editor' }],
  });
  await ok(save(page, newSlug(), [SET]));
  await ok(page.delete('/session'));
  expect((await page.get('/me')).status).toBe(401);
});

test("another site can't act with the cookie, or sign a visitor in", async () => {
  const { cookie } = await signIn('editor@example.com');
  const elsewhere = { origin: 'http://127.0.0.1:1', 'sec-fetch-site': 'same-site' };
  for (const headers of [elsewhere, { origin: 'null' }, {}]) {
    expect((await save(team.bot.client({ cookie, ...headers }), newSlug(), [SET])).status).toBe(403);
  }
  expect((await spend(await linkFor('editor@example.com'), elsewhere)).status).toBe(403);
});

test('neither a link nor a session is a token', async () => {
  const secrets = [
    new URL(await linkFor('editor@example.com')).hash.slice(1),
    (await signIn('editor@example.com')).cookie.split('=')[1]!,
  ];
  for (const secret of secrets) expect((await team.bot.withToken(secret).get('/me')).status).toBe(401);
});

test('removing a member ends their sessions and links', async () => {
  await team.bot.member('editor', 'left@example.com');
  const [{ page }, link] = [await signIn('left@example.com'), await linkFor('left@example.com')];
  await ok(team.admin.delete('members/left@example.com'));
  expect([(await page.get('/me')).status, (await spend(link)).status]).toEqual([401, 401]);
});

test('links and sessions expire', async () => {
  const [{ page }, link] = [await signIn('viewer@example.com'), await linkFor('viewer@example.com')];
  await team.bot.advance('15m');
  expect([(await spend(link)).status, (await page.get('/me')).status]).toEqual([401, 200]);
  await team.bot.advance('7d');
  expect((await page.get('/me')).status).toBe(401);
});
