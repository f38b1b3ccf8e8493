import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type ScriptedConsole, startConsole } from '../chat/console/harness.ts';
import { ok } from '../support/api-client.ts';
import { type Bot, startBot } from '../support/bot.ts';
import { PHONE, seriousViolations, useBrowser } from '../support/browser.ts';

const newPage = useBrowser();
let bot: Bot;
let site: ScriptedConsole;

beforeAll(async () => {
  bot = await startBot();
  site = await startConsole(bot);
  await ok(bot.admin.put('connections/prod', { type: 'aws', region: 'us-east-1', mode: 'approved' }));
});
afterAll(async () => {
  await site.stop();
  await bot.stop();
});

const SOURCE = `# Kept by the web team
name: Tidy
tags: [web]
knowledge: |
  Title
  =====
  * <img src=x onerror=alert(1)> stays __text__

steps:
  - { name: one, type: wait, duration: 1s } # first
  - { name: two, type: wait, duration: 2s }
  - { name: three, type: wait, duration: 3s }
`;

type Scope = Page | Locator;
const button = (scope: Scope, name: string | RegExp) => scope.getByRole('button', { name, exact: true });
const box = (scope: Scope, name: string) => scope.getByRole('textbox', { name, exact: true }).first();
const group = (scope: Scope, name: string) => scope.getByRole('group', { name, exact: true }).first();
const tab = (page: Page, name: string) => page.getByRole('tab', { name });
const saved = (slug: string) => ok(bot.admin.get(`runbooks/${slug}`));

async function signIn(page: Page, address: string, email?: string) {
  const token = new URL(await site.link(email)).hash.slice(1);
  await page.request.post(`${site.url}/api/v1/session`, { data: { token }, headers: { origin: site.url } });
  await page.goto(`${site.url}/p/default/runbooks/${address}`);
  return page;
}

const open = async (address: string, options?: BrowserContextOptions, email?: string) =>
  signIn(await newPage(options), address, email);

async function addStep(list: Locator, type: string) {
  await button(list, 'Add a step').last().click();
  await button(list, new RegExp(`^${type} `)).click();
}

/** Lets go once the other card has made way, as a person would. */
async function dragOnto(page: Page, step: string, other: string) {
  const grip = (name: string) => button(page, new RegExp(`^Move ${name},`));
  await grip(step).hover();
  const { x, y } = (await grip(other).boundingBox())!;
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 4 });
  await expect
    .poll(async () => {
      await page.mouse.move(x, y);
      return (await grip(other).boundingBox())?.y;
    })
    .not.toBe(y);
  await page.mouse.up();
}

test('a runbook with a loop and an approval is built through the forms, activated and run', async () => {
  await bot.addRunbook({ name: 'Greet', steps: [{ name: 'rest', type: 'wait', duration: 0 }] });
  const page = await open('new');
  const { keyboard } = page;
  await box(page, 'Name').fill('Greet');
  await box(page, 'Tags').pressSequentially('web, <b>x</b>\n');
  await box(page, 'Tags').fill('本番');
  await box(page, 'Tags').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  expect(await box(page, 'Tags').inputValue()).toBe('本番');
  await button(page, 'Add to Inputs').click();
  await keyboard.type('hosts\n');
  await group(page, 'hosts').getByLabel('Type').selectOption('list');
  expect(await seriousViolations(page)).toEqual([]);

  await tab(page, 'Steps').click();
  await addStep(group(page, 'Steps'), 'For each');
  const loop = group(page, 'for_each');
  await box(loop, 'Items').pressSequentially('{{ inputs.');
  await page.getByRole('option', { name: 'hosts' }).waitFor();
  await keyboard.type('\n }}');
  await button(loop, 'Add a step').click();
  expect(await button(loop, /^Approval /).count()).toBe(0);
  await button(loop, /^Notification /).click();
  await box(loop, 'Message').fill('Hello, {{ item }}');
  await addStep(group(page, 'Steps'), 'Approval');
  const approval = group(page, 'approval');
  await box(approval, 'Message').fill('{{ steps.for_each.cuont }}');
  await approval.getByText(/cuont.*count/).waitFor();
  await tab(page, 'Steps 1 warning').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await box(approval, 'Message').fill('Greeted {{ ste');
  await keyboard.type('\nf\nc\n }}');

  await button(page, 'Save and activate').click();
  await page.getByRole('alert').getByText('greet exists already').waitFor();
  await keyboard.type('greet-all');
  await button(page, 'Save as draft').click();
  await page.getByRole('heading', { name: 'Greet' }).waitFor();
  expect((await saved('greet-all')).status).toBe('draft');
  await button(page, 'Save and activate').click();
  await page.waitForURL('**/runbooks/greet-all');
  expect((await saved('greet')).version).toBe(1);
  expect((await saved('greet-all')).tags).toEqual(['web', '<b>x</b>', '本番']);
  const run = await bot.admin.start('greet-all', { hosts: ['a', 'b'] });
  expect((await bot.admin.until(run, 'awaiting_approval')).steps[1].message).toBe('Greeted 2');
  await ok(bot.admin.act(run, 'approve'));
  await bot.admin.until(run, 'completed');
});

test('the views share one text, which survives a reload, a lost sign-in and a conflicting save', async () => {
  await bot.addRunbook(SOURCE);
  const page = await open('tidy/edit?tab=knowledge', { colorScheme: 'dark' });
  await page.getByText('goes live at once').waitFor();
  await box(page, 'Knowledge').getByText('<img src=x onerror=alert(1)> stays').click();
  expect(await seriousViolations(page)).toEqual([]);

  await tab(page, 'Steps').click();
  await dragOnto(page, 'two', 'one');
  await page.getByText('Moved to place 1 of 3').waitFor();
  // dnd-kit ignores clicks for 50 ms after a drop, so no click may come next.
  await page.reload();
  await page.getByText('Unsaved changes restored').waitFor();

  await button(page, /^Move one,/).focus();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await button(page, 'Delete two').press('Enter');
  await button(page, 'Undo').and(page.locator(':focus')).press('Enter');
  await button(page, 'Flow').click();
  await button(page, /three/).click();
  await box(group(page, 'three'), 'Duration').fill('30s');

  await button(page, 'YAML').click();
  await box(page, 'YAML').press('ControlOrMeta+End');
  await page.keyboard.type('[');
  await button(page, /^Line 1\d/).waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await tab(page, 'Basics').click();
  await button(page, 'Mend the YAML').click();
  await box(page, 'YAML').press('ControlOrMeta+End');
  await page.keyboard.press('Backspace');

  await page.context().clearCookies();
  await button(page, 'Save and go live').click();
  await page.getByText('/runbook login').waitFor();
  await ok(bot.admin.put('runbooks/tidy', SOURCE.replace('[web]', '[web, ops]')));
  await signIn(page, 'tidy/edit');
  await button(page, 'Save and go live').click();
  await page.getByRole('dialog').getByText('+tags: [web, ops]').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await button(page, 'Combine both').click();
  await button(page, 'Save and go live').click();
  await page.waitForURL('**/runbooks/tidy');
  const [head, one, two, three] = SOURCE.replace('[web]', '[web, ops]')
    .replace('3s', '30s')
    .split(/(?= {2}- \{)/);
  expect(await saved('tidy')).toMatchObject({
    status: 'active',
    version: 3,
    source: `${head}${two}${three}${one}`,
  });
});

test('on a phone and in Japanese, JSON opens and a refused save goes to the field at fault', async () => {
  const step = {
    name: 'look',
    type: 'command',
    connection: 'prod',
    instance: 'i-0123456789abcdef0',
    run: 'df',
  };
  await ok(bot.admin.put('runbooks/disk', { name: 'Disk', steps: [step] }));
  const page = await open('disk/edit?tab=steps', { ...PHONE, locale: 'ja-JP' });
  await button(page, /^look コマンド/).click();
  await page.getByText('全アクション承認済み · us-east-1').waitFor();
  await button(page, /^実行制御/).click();
  await box(page, 'タイムアウト').fill('1h');
  await button(page, /^look コマンド/).click();
  await button(page, '下書きとして保存').click();
  await box(page, 'タイムアウト').and(page.locator('[aria-invalid=true]:focus')).fill('1m');
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  await button(page, '下書きとして保存').click();
  await page.getByText('バージョン 2 として保存しました').waitFor();
  expect((await saved('disk')).definition.steps).toEqual([{ ...step, timeout: '1m' }]);
});

test('a renamed step takes its references along, and rich text gets a link and a table', async () => {
  const steps = [
    { name: 'first', type: 'set', vars: { a: 1 } },
    { name: 'check', type: 'assert', that: 'steps.first.status == "completed"' },
  ];
  await ok(bot.admin.put('runbooks/rename', { name: 'Rename', steps }));
  const page = await open('rename/edit?tab=steps');
  await button(page, /^first /).click();
  for (const name of ['check', 'start']) {
    await box(page, 'Name').fill(name);
    await page.keyboard.press('Enter');
  }
  await page.getByText('1 reference now says start.').waitFor();

  await tab(page, 'Knowledge').click();
  await button(page, 'Link').click();
  await page.keyboard.type('example.com/a b');
  await box(page, 'Text').fill('the wiki');
  await page.keyboard.press('Enter');
  const typing = box(page, 'Knowledge').and(page.locator(':focus'));
  await typing.press('Enter');
  await button(page, 'Table').click();
  await typing.pressSequentially('Host\nRole');
  await button(page, 'Table').click();
  await button(page, 'Add a column to the right').click();
  await button(page, 'Save as draft').click();
  await page.getByText('Saved as version 2').waitFor();
  const { definition } = await saved('rename');
  expect(definition.steps[1].that).toBe('steps.start.status == "completed"');
  expect(definition.knowledge).toMatch(
    /^\[the wiki\]\(https:\/\/example.com\/a%20b\)\s+\| Host +\| Role( +\|){2}\n/,
  );
});

test("an input that a call lacks is named beside the call's inputs", async () => {
  await bot.addRunbook({
    name: 'Needy',
    inputs: { ticket: {} },
    steps: [{ name: 'a', type: 'wait', duration: 0 }],
  });
  const page = await open('new?tab=steps');
  await addStep(group(page, 'Steps'), 'Call a runbook');
  await box(page, 'Runbook').fill('needy');
  expect(await group(page, 'Inputs').locator('[data-tone=danger]').textContent()).toContain('ticket');
});

test('an editor can read the steps that only an admin may change, and is offered no way to change them', async () => {
  await bot.member('editor');
  const steps = [{ name: 'ask', type: 'aws', connection: 'prod', action: 'ec2:DescribeInstances' }];
  for (const name of ['Guard', 'Guarded']) await ok(bot.admin.put('runbooks/guarded', { name, steps }));
  const page = await open('guarded/edit?tab=steps', {}, 'editor@example.com');
  await page.getByText('ec2:DescribeInstances').waitFor();
  expect(await button(page, /^(Add|Delete|Move|Save and activate)/).count()).toBe(0);
  await button(page, 'YAML').click();
  await box(page, 'YAML').pressSequentially('x');
  await tab(page, 'Basics').click();
  await box(page, 'Description').fill('Looks.');
  expect(await group(page, 'Inputs').count()).toBe(0);
  await button(page, 'Save as draft').click();
  await page.getByText('Saved as version 3').waitFor();

  await page.getByRole('link', { name: 'Back to the runbook' }).click();
  await page.getByText('only an admin can activate it').waitFor();
  expect(await page.getByRole('switch').count()).toBe(0);
  await tab(page, 'Versions').click();
  await button(page, /^Version 1/).click();
  await page.getByText('only an admin can restore').waitFor();
  expect(await button(page, /^Restore/).count()).toBe(0);
});

test('a role that may not edit is told why', async () => {
  await bot.member('worker');
  const page = await open('new', {}, 'worker@example.com');
  expect(await page.getByText('Only admins and editors').textContent()).toContain('you are a worker');
});
