import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createCipher } from '../../src/store/cipher.ts';
import { type ScriptedConsole, startConsole } from '../chat/console/harness.ts';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { PHONE, seriousViolations, useBrowser } from '../support/browser.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

const newPage = useBrowser();
let bot: Bot;
let site: ScriptedConsole;

beforeAll(async () => {
  bot = await startBot();
  site = await startConsole(bot);
  await bot.addRunbook({
    name: 'Tell',
    inputs: { hosts: { type: 'list', default: [] } },
    steps: [{ name: 'tell', type: 'notify', to: { roles: ['admin'] }, message: MARKUP }],
  });
}, 300_000);
afterAll(async () => {
  await site.stop();
  await bot.stop();
});

async function open(place: string, email = ADMIN, options?: BrowserContextOptions) {
  const page = await newPage({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const token = new URL(await site.link(email)).hash.slice(1);
  await page.request.post(`${site.url}/api/v1/session`, { data: { token } });
  await page.goto(`${site.url}/p/default/${place}`);
  return page;
}

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).press('Enter');
const follow = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).press('Enter');
const field = (page: Page, label: string) => page.getByRole('dialog').getByLabel(label, { exact: true });
const closed = (page: Page) => page.locator('dialog').waitFor({ state: 'detached' });

async function fill(page: Page, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
}

async function save(page: Page, action = 'Save') {
  await press(page, action);
  await closed(page);
}

test('an admin manages members, and a refusal keeps what was typed', async () => {
  const page = await open('settings');
  await press(page, 'Add member');
  await fill(page, { 'E-mail address': 'not an address' });
  await page.keyboard.press('Enter');
  await page.locator('input[aria-invalid="true"]:focus').waitFor();
  expect(await field(page, 'E-mail address').inputValue()).toBe('not an address');
  expect(await seriousViolations(page)).toEqual([]);
  await fill(page, { 'E-mail address': ' Kim@Example.com' });
  await field(page, 'Role').selectOption('editor');
  await save(page);
  expect((await ok(bot.admin.get('members/kim@example.com'))).role).toBe('editor');

  await press(page, `Remove: ${ADMIN}`);
  await press(page, 'Remove');
  await page.getByRole('alert').getByText('last admin').waitFor();
  await save(page, 'Go back');
  await press(page, 'Remove: kim@example.com');
  await save(page, 'Remove');
  await press(page, 'Edit: Default role');
  await page.getByRole('dialog').getByRole('combobox').selectOption('viewer');
  await save(page);
  expect((await ok(bot.admin.get('/projects/default'))).default_role).toBe('viewer');
  expect(await page.locator('body').innerText()).not.toMatch(/project/i);

  await follow(page, 'Audit log');
  await page.getByRole('listitem').filter({ hasText: 'Refused' }).getByText('last admin').waitFor();
  await page.getByRole('listitem').filter({ hasText: 'member.set' }).getByText('role: editor').waitFor();
  await Promise.all(Array.from({ length: 50 }, (_, n) => bot.admin.delete(`connections/none-${n}`)));
  await page.reload();
  await press(page, 'Older');
  await page.getByText('last admin').waitFor();

  const who = page.getByLabel('Who', { exact: true });
  await who.fill('Admin@example.com');
  await page.getByLabel('Action', { exact: true }).fill('member.set');
  await press(page, 'Filter');
  await page.getByText('role: editor').waitFor();
  await page.getByLabel('Refusals only').check();
  await who.fill('nobody@example.com');
  await press(page, 'Filter');
  await page.getByText('No entry matches').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
});

test('editing a connection keeps its other secrets, but never for another origin', async () => {
  const secrets = { first: 'first-value', second: 'second-value' };
  const connection = { type: 'http', base_url: 'https://a.example.com', headers: { 'X-Key': 'k' }, secrets };
  await ok(bot.admin.put('connections/pager', connection));
  const page = await open('settings/connections');
  await press(page, 'Edit: pager');
  await fill(page, { 'Base URL': 'https://b.example.com', 'Value of second': 'replaced' });
  await press(page, 'Save');
  await expect.poll(() => page.getByText('is for https://a.example.com alone').count()).toBe(2);
  expect(await seriousViolations(page)).toEqual([]);
  await fill(page, { 'Base URL': 'https://a.example.com/v2' });
  await field(page, 'Closed to workers').check();
  await save(page);

  expect(await storedConnection('pager')).toEqual({
    ...connection,
    base_url: 'https://a.example.com/v2',
    secrets: { ...secrets, second: 'replaced' },
    workers: 'closed',
  });
  const unknown = await bot.admin.put('connections/pager', { ...connection, secrets: { constructor: null } });
  expect(unknown.body.errors).toMatchObject([{ path: 'secrets.constructor' }]);
});

async function storedConnection(name: string) {
  const { sealed } = (await site.database.db.collection('connections').findOne({ name }))!;
  return JSON.parse(createCipher('a key that is used in tests alone').open(sealed, `default/${name}`)!);
}

test('a schedule is made, mended and shows its next three times', async () => {
  const page = await open('settings/triggers');
  await press(page, 'Add trigger');
  await fill(page, { Name: 'nightly', 'Timetable (cron)': 'at two' });
  await field(page, 'Runbook').selectOption('tell');
  await press(page, 'Add input');
  await fill(page, { 'Inputs: name': 'hosts', 'Value of hosts': 'web-1, web-2' });
  await press(page, 'Save');
  await page.locator('input[aria-invalid="true"]:focus').fill('0 2 1 1 *');
  await save(page);
  await follow(page, 'nightly');
  await expect.poll(() => page.locator('ol time').count()).toBe(3);
  await press(page, 'Delete: nightly');
  await save(page, 'Delete');
  await page.getByText('No triggers yet.').waitFor();
});

test('a token is shown once, is copied, and stops working when it is revoked', async () => {
  const page = await open('settings/tokens');
  await press(page, 'Create token');
  await fill(page, { Name: 'deploy' });
  await field(page, 'Acts as').selectOption('program');
  await press(page, 'Create');
  await press(page, 'Copy');
  await page.getByText('Copied').waitFor();
  const token = await page.evaluate<string>('navigator.clipboard.readText()');
  expect((await ok(bot.withToken(token).get('/me'))).id).toBe('deploy');
  await save(page, 'Done');
  expect(await page.content()).not.toContain(token);
  await press(page, 'Revoke: deploy');
  await save(page, 'Revoke');
  expect((await bot.withToken(token).get('/me')).status).toBe(401);
});

test('an admin adds an agent and a project, and binds a channel to that', async () => {
  const page = await open('settings/agents');
  await press(page, 'Add agent');
  await fill(page, { Name: 'triage' });
  await field(page, 'tell').press('Space');
  await press(page, 'Save');
  expect(await field(page, 'Token').inputValue()).not.toBe('');
  await save(page, 'Done');
  await page.getByText('Linked runbooks: tell').waitFor();

  await follow(page, 'Channels');
  await press(page, 'Create project');
  await fill(page, { Name: 'payments' });
  await save(page, 'Create');
  await follow(page, 'payments');
  await page.getByText('the project "payments"').waitFor();
  await press(page, 'Bind channel');
  await fill(page, { 'Channel ID': 'C0123' });
  await save(page);
  const { channels } = await ok((await bot.as(ADMIN, 'payments')).get('/projects/payments'));
  expect(channels).toEqual([{ service: 'slack', id: 'C0123' }]);
});

test('the inbox shows markup as text, marks as read, and leads to the switches', async () => {
  const run = await bot.admin.start('tell');
  await expect.poll(async () => (await ok(bot.admin.get('/inbox'))).unread).toBe(1);
  const page = await open('inbox');
  const item = page.getByRole('listitem').filter({ hasText: MARKUP });
  expect(await item.getByRole('link').getAttribute('href')).toBe(`/p/default/runs/${run.id}`);
  expect(await seriousViolations(page)).toEqual([]);
  const count = page.getByRole('link', { name: 'Inbox 1 unread' });
  await count.waitFor();
  await press(page, 'Mark all as read');
  await count.waitFor({ state: 'detached' });
  await page.getByText('Nothing is unread.').waitFor();
  await follow(page, 'Notification settings');
  await page.getByRole('switch', { name: 'Failure' }).press('Space');
  await expect
    .poll(async () => (await ok(bot.admin.get('/me/preferences'))).kinds)
    .toMatchObject({ failure: false, approval: true });
});

test("a viewer on a phone, in Japanese, gets no admin's controls", async () => {
  await bot.member('viewer');
  const options = { ...PHONE, locale: 'ja-JP', colorScheme: 'dark' } as const;
  const page = await open('settings', 'viewer@example.com', options);
  for (const name of ['エージェント', 'トリガー', '接続', 'メンバー']) {
    await follow(page, name);
    await page.getByRole('heading', { name }).waitFor();
    await page.getByText('読み込み').first().waitFor({ state: 'detached' });
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
  }
  expect(await page.locator('body').innerText()).not.toMatch(/プロジェクト|監査ログ|チャンネル/);
  expect(await seriousViolations(page)).toEqual([]);
});
