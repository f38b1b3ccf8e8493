import { readdir } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';

const steps = [{ name: 'note', type: 'set', vars: { done: true } }];
const PROJECTS = ['default', 'shop'];

let cli: Cli;
let bot: Bot;
const admins: Record<string, Bot['admin']> = {};

beforeAll(async () => {
  [cli, bot] = await Promise.all([openCli(), startBot()]);
  await ok(bot.admin.post('/projects', { name: 'shop' }));
  for (const project of PROJECTS) {
    const admin = await bot.as(ADMIN, project);
    admins[project] = admin;
    await ok(admin.put(`runbooks/of-${project}`, { name: `Of ${project}`, steps }));
    await ok(admin.put(`runbooks/of-${project}/status`, { status: 'active' }));
  }
});
afterAll(() => Promise.all([cli.remove(), bot.stop()]));

const listed = async (project: string, what: string) => (await ok(admins[project]!.get(what))).items;
const counts = (what: string) =>
  Promise.all(PROJECTS.map(async (project) => (await listed(project, what)).length));

describe.each([
  // Their role in default and in shop; the project that they name; what they may do there.
  ['admin', 'none', 'default', 'apply export run'],
  ['editor', 'none', 'default', 'apply export run'],
  ['worker', 'none', 'default', 'export run'],
  ['viewer', 'none', 'default', 'export'],
  ['admin', 'none', 'shop', ''],
  ['none', 'admin', 'default', ''],
  ['none', 'editor', 'shop', 'apply export run'],
  ['admin', 'viewer', 'shop', 'export'],
])('%s in default and %s in shop, naming %s, may: %s', (inDefault, inShop, project, allowed) => {
  const name = `${inDefault}-${inShop}-${project}`;
  const may = (command: string) => allowed.includes(command);
  const call = (...words: string[]) => cli.call(words, env);
  const plusOne = (before: number[], isDone: boolean) =>
    before.map((count, index) => count + Number(isDone && PROJECTS[index] === project));
  let env: Record<string, string>;

  beforeAll(async () => {
    const email = `${name}@example.com`;
    const memberships = Object.entries({ default: inDefault, shop: inShop }).filter(
      ([, role]) => role !== 'none',
    );
    for (const [each, role] of memberships) await ok(admins[each]!.put(`members/${email}`, { role }));
    const token = await bot.app.services.operator.token(email, memberships.at(-1)![0]);
    env = { RUNBOOK_URL: bot.url, RUNBOOK_TOKEN: token };
  });

  test('apply', async () => {
    const trigger = { trigger: name, type: 'schedule', cron: '0 0 29 2 *', runbook: name };
    const folder = await cli.folder({ 'a.json': { name, steps }, 'b.json': trigger });
    const before = [await counts('runbooks'), await counts('triggers')];
    expect((await call('apply', folder, '--project', project)).code).toBe(may('apply') ? 0 : 1);
    expect([await counts('runbooks'), await counts('triggers')]).toEqual(
      before.map((each) => plusOne(each, may('apply'))),
    );
  });

  test('export', async () => {
    const folder = await cli.folder();
    expect((await call('export', folder, '--project', project)).code).toBe(may('export') ? 0 : 1);
    const written = (await readdir(folder)).filter((file) => file.startsWith('of-'));
    expect(written).toEqual(may('export') ? [`of-${project}.json`] : []);
  });

  test.each(['--live', '--test'])('run %s', async (mode) => {
    const before = await counts('runs');
    expect((await call('run', `${project}/of-${project}`, mode)).code).toBe(may('run') ? 0 : 1);
    expect(await counts('runs')).toEqual(plusOne(before, may('run')));
  });
});
