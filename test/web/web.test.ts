import { readFile } from 'node:fs/promises';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { card, form, type ScriptedConsole, startConsole } from '../chat/console/harness.ts';
import { type Bot, startBot } from '../support/bot.ts';
import { PHONE, seriousViolations, useBrowser } from '../support/browser.ts';

const newPage = useBrowser();
let bot: Bot;
let site: ScriptedConsole;

beforeAll(async () => {
  bot = await startBot();
  await bot.addRunbook(await readFile('examples/hello.yaml', 'utf8'));
  site = await startConsole(bot);
});
beforeEach(async () => {
  site.script.clear();
  await site.database.db.collection('console_messages').deleteMany();
});
afterAll(async () => {
  await site.stop();
  await bot.stop();
});

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const composer = (page: Page) => page.getByRole('combobox', { name: 'Message' });
const lastHeard = () => expect.poll(() => site.heard.at(-1));

async function signIn(options?: BrowserContextOptions, email?: string) {
  const page = await newPage(options);
  await page.goto(await site.link(email));
  await page.getByRole('button').click();
  await page.locator('nav a[href$="/console"]').click();
  await page.getByRole('log').waitFor({ state: 'attached' });
  return page;
}

async function type(page: Page, words: string) {
  await composer(page).fill(words);
  await composer(page).press('Enter');
}

describe('the app', () => {
  test('is served compressed and cached, under a strict content policy', async () => {
    const page = await fetch(`${site.url}/p/default/anything`);
    expect(page.headers.get('content-security-policy')).toMatch(
      /^default-src 'none';script-src 'self';style-src 'self' 'nonce-[^']{24}';/,
    );
    expect(page.headers.get('cache-control')).toBe('no-store');
    const script = await fetch(site.url + /\/assets\/index[^"]+\.js/.exec(await page.text())![0]);
    expect(script.headers.get('cache-control')).toContain('immutable');
    expect(script.headers.get('content-encoding')).toBeOneOf(['gzip', 'br']);
    await script.arrayBuffer();
    expect((await fetch(`${site.url}/assets/old.js`)).status).toBe(404);
  });

  test('spends a link by a click, once, and then says how to get another', async () => {
    const link = await site.link();
    const page = await newPage();
    await page.goto(link);
    await page.reload();
    await button(page, 'Sign in').click();
    await page.waitForURL('**/p/default/console');
    await button(page, 'Account and preferences').click();
    await button(page, 'Sign out').click();
    await page.getByText('/runbook login').waitFor();

    await page.goto(link);
    await button(page, 'Sign in').click();
    await page.getByRole('heading', { name: 'This link no longer works' }).waitFor();
    expect(await seriousViolations(page)).toEqual([]);
  });

  test("speaks the browser's language, and remembers a switch", async () => {
    const page = await signIn({ locale: 'ja-JP' });
    await button(page, 'アカウントと表示設定').click();
    await page.getByLabel('言語').selectOption('en');
    await page.getByLabel('Theme').selectOption('dark');
    await page.reload();
    await button(page, 'run hello').click();
    await lastHeard().toMatchObject({ input: 'run hello', speaker: { locale: 'en' } });
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
  });

  test('takes a removed member out of the console', async () => {
    await bot.member('viewer');
    const page = await signIn({}, 'viewer@example.com');
    await bot.admin.delete('members/viewer@example.com');
    await site.post('Run 1');
    await page.getByText('/runbook login').waitFor();
    expect(await page.getByText('Run 1').count()).toBe(0);
  });
});

describe('the console', () => {
  const cancel = (press: string) => ({
    label: 'Cancel run',
    press,
    confirm: { title: 'Cancel it?', text: 'Nothing is undone.', yes: 'Yes, cancel', no: 'No' },
  });

  test('keeps a half-filled form and an open confirmation while a card updates', async () => {
    site.script.set('run restart', { kind: 'form', form: form() });
    const run = await site.post('Step 1', cancel('first'));
    const page = await signIn();
    await type(page, 'run restart');
    await page.getByLabel('Host').fill('db-');
    await button(page, 'Cancel run').click();

    await site.transport.update(run, card('Step 2', cancel('first')));
    await page.getByText('Step 2').waitFor();
    expect(await button(page, 'Yes, cancel').isVisible()).toBe(true);
    expect(await seriousViolations(page)).toEqual([]);

    await site.transport.update(run, card('Step 3', cancel('another')));
    await page.getByText('Step 3').waitFor();
    expect(await button(page, 'Yes, cancel').isVisible()).toBe(false);

    await button(page, 'Start').click();
    await page.getByText('Sent: Restart').waitFor();
    await lastHeard().toMatchObject({ input: 'submit', values: { host: 'db-' } });
  });

  test('completes words and runbooks, recalls what was sent, and writes into a thread', async () => {
    const run = await site.post('Run 1');
    const page = await signIn();
    await composer(page).fill('ru');
    await composer(page).press('Tab');
    await page.getByRole('option', { name: 'run hello' }).click();
    await composer(page).press('Enter');
    await lastHeard().toMatchObject({ input: 'run hello' });
    await composer(page).press('ArrowUp');
    expect(await composer(page).inputValue()).toBe('run hello');

    await button(page, 'Reply in thread').click();
    await page.getByRole('combobox', { name: 'Reply in thread' }).fill('approve');
    await page.keyboard.press('Enter');
    await lastHeard().toMatchObject({ input: 'approve', speaker: { thread: run.id } });
  });

  test('shows markup as text, and output in full, on a dark phone', async () => {
    const markup = `**a** [b](https://example.com) <img src=x> ${'long'.repeat(40)}`;
    site.script.set('logs 1', { kind: 'file', card: card(markup), name: 'run-1.log', text: markup });
    const page = await signIn({ ...PHONE, colorScheme: 'dark' });
    await type(page, 'logs 1');
    await page.getByText(markup, { exact: true }).waitFor();
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
    expect(await seriousViolations(page)).toEqual([]);

    await button(page, 'View run-1.log').click();
    await expect.poll(() => page.getByRole('textbox').inputValue()).toBe(markup);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('dialog').getByRole('link').click(),
    ]);
    expect([download.suggestedFilename(), await readFile(await download.path(), 'utf8')]).toEqual([
      'run-1.log',
      markup,
    ]);
  });

  test('sends what is chosen in the picker', async () => {
    const options = [{ label: 'Say hello', value: 'hello' }];
    const blocks = [{ type: 'picker' as const, placeholder: 'Find a runbook', options, press: 'pick' }];
    site.script.set('run', { kind: 'card', card: { ...card('Pick one'), blocks } });
    const page = await signIn();
    await type(page, 'run');
    await page.getByLabel('Find a runbook').fill('Say hello');
    expect(await seriousViolations(page)).toEqual([]);
    await button(page, 'Choose').click();
    await lastHeard().toMatchObject({ input: 'pick', values: { choice: 'hello' } });
  });

  test('opens at the newest message, and pages back', async () => {
    for (let n = 1; n <= 22; n += 1) await site.post(`Run ${n}.`);
    const page = await signIn();
    const distanceFromTop = async (text: string) => (await page.getByText(text).boundingBox())?.y;
    await expect.poll(() => distanceFromTop('Run 22.')).toBeLessThan(page.viewportSize()!.height);
    await button(page, 'Show earlier messages').click();
    await page.getByText('Run 1.').waitFor();
    expect(await page.getByRole('article').count()).toBe(22);
  });

  test('keeps what was typed through a restart, and catches up by itself', async () => {
    const page = await signIn();
    await site.stop();
    await page.getByText('Reconnecting').waitFor();
    await type(page, 'status');
    await page.getByRole('alert').waitFor();
    expect(await composer(page).inputValue()).toBe('status');

    site = await startConsole(bot, { port: Number(new URL(site.url).port) });
    await site.post('Run 1');
    await page.getByText('Run 1').waitFor();
    await page.getByText('Reconnecting').waitFor({ state: 'detached' });
  });
});
