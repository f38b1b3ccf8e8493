import { readFile } from 'node:fs/promises';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type ScriptedConsole, startConsole } from '../chat/console/harness.ts';
import { ok } from '../support/api-client.ts';
import { type Bot, startBot } from '../support/bot.ts';
import { PHONE, seriousViolations, useBrowser } from '../support/browser.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const newPage = useBrowser();
let bot: Bot;
let site: ScriptedConsole;

beforeAll(async () => {
  bot = await startBot();
  site = await startConsole(bot);
});
afterAll(async () => {
  await site.stop();
  await bot.stop();
});

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const status = (page: Page, words: string) =>
  page.getByRole('status').getByText(words, { exact: true }).waitFor();

async function open(path: string, email?: string, options?: BrowserContextOptions) {
  const page = await newPage(options);
  await page.goto(await site.link(email));
  await page.getByRole('button').click();
  await page.waitForURL('**/p/default/*');
  await page.goto(`${site.url}/p/default${path}`);
  return page;
}

test('runs a runbook from its page, and takes it through an approval, a question and a failure', async () => {
  await bot.addRunbook({
    name: 'Restart',
    inputs: { count: { type: 'number', max: 5 } },
    steps: [
      { name: 'confirm', type: 'approval', message: 'Restart {{ inputs.count }}?' },
      {
        name: 'pick',
        type: 'ask',
        message: 'Where?',
        fields: { zone: { type: 'choice', choices: ['a', 'b'] } },
      },
      {
        name: 'each',
        type: 'for_each',
        items: ['good', 'bad'],
        steps: [{ name: 'check', type: 'assert', that: 'item == "good"' }],
      },
      { name: 'tell', type: 'notify', message: 'Restarted {{ inputs.count }}' },
    ],
  });
  const page = await open('/runbooks/restart');
  await button(page, 'Run').click();
  expect(await page.getByLabel('Test run').isChecked()).toBe(true);
  await page.getByRole('textbox', { name: 'count' }).fill('9');
  await button(page, 'Start test run').click();
  await page.getByRole('alert').waitFor();
  expect(await page.locator('[aria-invalid=true]').inputValue()).toBe('9');
  await page.getByRole('textbox', { name: 'count' }).fill('2');
  await page.keyboard.press('Enter');

  await status(page, 'Awaiting approval');
  await page.getByText('Restarted 2').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByLabel('Comment').fill('Not yet');
  await button(page, 'Reject').click();
  await button(page, 'Request approval again').click();
  await button(page, 'Approve').click();
  await page.getByLabel('zone').selectOption('b');
  await button(page, 'Answer').click();
  await page.getByRole('region', { name: 'Paused at check' }).getByText('item 2 of 2: bad').waitFor();
  await button(page, 'Retry').click();
  await page.getByText('Retried once').nth(1).waitFor();
  await button(page, 'Skip this item').click();
  await status(page, 'Completed');
  await page.getByText('Not yet').waitFor();

  await page.getByRole('tab', { name: 'Flow diagram' }).click();
  await page.getByRole('button', { name: /tell/ }).waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByRole('button', { name: /tell/ }).press('Enter');
  await page.getByText('It would have sent').waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Timeline' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toContain('Not yet');
});

test('shows the queue for a lock, and cancels a run and abandons its clean-up only when confirmed', async () => {
  await bot.addRunbook({
    name: 'Locked',
    lock: { key: 'db', on_conflict: 'queue' },
    steps: [{ name: 'confirm', type: 'approval', allow_self: false }],
    finally: [{ name: 'settle', type: 'wait', duration: 300 }],
  });
  const holder = await bot.admin.start('locked');
  const page = await open(`/runs/${(await bot.admin.start('locked')).id}`);
  await page.getByRole('link', { name: 'See the run that holds it' }).click();
  await button(page, 'Reject').waitFor();
  expect(await button(page, 'Approve').count()).toBe(0);
  for (const words of ['Cancel run', 'Abandon clean-up']) {
    await button(page, words).click();
    await page.getByRole('dialog').getByRole('button', { name: words }).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  expect((await bot.admin.until(holder, 'cancelled')).finally[0].status).not.toBe('completed');
});

test('warns of a failure that a called runbook went past, and asks before it skips an approval', async () => {
  const check = { name: 'check', type: 'assert', that: 'false', on_failure: 'skip' };
  const runbook = await bot.addRunbook({ name: 'Lenient', steps: [check] });
  await bot.addRunbook({
    name: 'Caller',
    steps: [
      { name: 'sub', type: 'call', runbook },
      { name: 'confirm', type: 'approval' },
    ],
  });
  const run = await bot.admin.start('caller');
  const page = await open(`/runs/${run.id}`, undefined, PHONE);
  await page.getByText(/A step failed on the way.*See sub/).waitFor();
  await button(page, 'Skip this step').click();
  const question = page.getByRole('dialog', { name: 'Go on without approval?' });
  await question.waitFor();
  expect((await ok(bot.admin.get(`runs/${run.id}`))).status).toBe('awaiting_approval');
  await question.getByRole('button', { name: 'Skip this step' }).click();
  await status(page, 'Completed');
});

test('filters the list through its address, and restores, disables and deletes a runbook whose slug is new', async () => {
  const first = {
    name: 'Rotate keys',
    tags: ['iam', 'b', 'c', 'd'],
    steps: [{ name: 'rest', type: 'wait', duration: 1 }],
  };
  await bot.addRunbook({ ...first, slug: 'new' });
  await ok(bot.admin.put('runbooks/new', { ...first, description: 'A mistake' }));
  await ok(bot.admin.put('runbooks/other', { name: 'Rotate logs' }));
  const page = await open('/runbooks');
  const names = () => page.locator('tbody [data-main] a').allTextContents();
  await page.getByText('Rotate logs').waitFor();
  await page.getByLabel('Search by name').pressSequentially('ROTATE');
  await button(page, 'Status').click();
  await expect.poll(names).toEqual(['Rotate keys', 'Rotate logs']);
  await button(page, 'Tags').click();
  await page.getByLabel('iam').click();
  await page.reload();
  await expect.poll(names).toEqual(['Rotate keys']);
  expect(await seriousViolations(page)).toEqual([]);

  await page.getByText('+1').click();
  await page.getByRole('tab', { name: 'Overview' }).press('End');
  await page.getByText('A mistake').waitFor();
  await page.getByRole('button', { name: /Version 1/ }).click();
  await button(page, 'Restore this version').click();
  await button(page, 'Restore').click();
  await page.getByRole('button', { name: /Version 3/ }).waitFor();
  expect((await bot.admin.get('runbooks/new')).body.description).toBe('');

  await page.getByRole('tab', { name: 'Overview' }).click();
  await page.getByRole('switch', { name: 'Active' }).click();
  await page.getByText('Disabled', { exact: true }).waitFor();
  await button(page, 'More').click();
  await button(page, 'Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.waitForURL('**/runbooks');
  expect((await bot.admin.get('runbooks/new')).status).toBe(404);
});

test('says that a schedule started a run, in the history and on its page', async () => {
  await bot.addRunbook({ name: 'Tick', steps: [{ name: 'note', type: 'set', vars: { a: 1 } }] });
  await ok(bot.admin.put('triggers/often', { type: 'schedule', cron: '* * * * *', runbook: 'tick' }));
  await bot.advance('1m');
  await expect.poll(async () => (await ok(bot.admin.get('runs?runbook=tick'))).items).not.toEqual([]);
  const page = await open('/runbooks/tick/history');
  await page.getByRole('cell', { name: 'Schedule “often”' }).first().click();
  await page.getByRole('definition').getByText('Schedule “often”').waitFor();
  await ok(bot.admin.delete('triggers/often'));
});

test('shows a viewer no controls, markup as text and a run as it changes, on a dark phone', async () => {
  await bot.member('viewer');
  await bot.addRunbook({
    slug: 'markup',
    name: MARKUP,
    tags: [MARKUP],
    knowledge: `**Careful** ${MARKUP} [here](javascript:alert(1)) ![chart](/chart.png)`,
    inputs: { note: { default: MARKUP } },
    steps: [{ name: 'confirm', type: 'approval', message: '{{ inputs.note }}' }],
  });
  const run = await bot.admin.start('markup');
  const page = await open('/runbooks/markup', 'viewer@example.com', { ...PHONE, colorScheme: 'dark' });
  async function expectHarmless() {
    const controls = page.getByRole('button', { name: /^(Run|Duplicate|More|Approve|Reject|Skip|Cancel)/ });
    expect(
      await controls.or(page.locator('main :is(img, input, a[href^=javascript], a[href$=edit])')).count(),
    ).toBe(0);
    expect(await page.evaluate('document.querySelector("main").scrollWidth')).toBe(PHONE.viewport.width);
    expect(await seriousViolations(page)).toEqual([]);
  }
  await page.getByText(`Careful ${MARKUP} here`).waitFor();
  await expectHarmless();

  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByRole('link', { name: `#${run.number}` }).click();
  await page.getByText('This is for someone else to decide.').waitFor();
  await expectHarmless();
  await ok(bot.admin.act(run, 'approve'));
  await status(page, 'Completed');
});
