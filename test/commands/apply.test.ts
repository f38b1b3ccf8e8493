import { readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';
import { startHoldingProxy } from './servers.ts';

let cli: Cli;
let bot: Bot;
let env: Record<string, string>;
const envOf = async (email: string) => ({
  RUNBOOK_URL: bot.url,
  RUNBOOK_TOKEN: await bot.app.services.operator.token(email, 'default'),
});
beforeAll(async () => {
  cli = await openCli();
});
beforeEach(async () => {
  bot = await startBot();
  env = await envOf(ADMIN);
});
afterEach(() => bot.stop());
afterAll(() => cli.remove());

const steps = [{ name: 'note', type: 'notify', message: 'Hi' }];
const NOTE = `steps: ${JSON.stringify(steps)}\n`;
const calling = (runbook: string, inputs = {}) => [{ name: 'go', type: 'call', runbook, inputs }];
const edits = async () =>
  (await ok(bot.admin.get('audit'))).items.filter(({ action }: any) => /^(runbook|trigger)\./.test(action));
const statuses = async () =>
  Object.fromEntries(
    (await ok(bot.admin.get('runbooks'))).items.map((each: any) => [each.slug, each.status]),
  );

test('saves callees first, activates what is new, revives nothing, and changes nothing the second time', async () => {
  await bot.addRunbook({ name: 'Other', steps });
  await bot.addRunbook(`name: Halted\n${NOTE}`);
  await ok(bot.admin.put('runbooks/halted/status', { status: 'disabled' }));
  await ok(bot.admin.put('runbooks/sketch', { name: 'Sketch', steps }));
  const folder = await cli.folder({
    'a.yaml': `name: A\nsteps: ${JSON.stringify(calling('z'))}\n---\n# The callee.\nname: Z\n${NOTE}`,
    'halted.yaml': `name: Halted\ndescription: Mended\n${NOTE}`,
    'empty.yaml': 'name: Empty\n',
    'sketch.json': { name: 'Sketch', steps },
  });
  const before = await edits();
  const dry = await cli.call(['apply', folder, '--dry-run'], env);
  expect(dry.stdout).toMatch(
    /Create the runbook z[\s\S]*Create the runbook a[\s\S]*\n\+description: Mended\n/,
  );
  expect(dry.stdout).toMatch(/halted was disabled[\s\S]*sketch stays a draft/);
  expect(await edits()).toEqual(before);

  expect(await cli.json(['apply', folder, '--activate'], env)).toMatchObject({
    code: 0,
    unmanaged: ['other'],
  });
  expect(await statuses()).toEqual({
    ...{ a: 'active', z: 'active', other: 'active', sketch: 'active' },
    ...{ halted: 'disabled', empty: 'draft' },
  });
  expect((await ok(bot.admin.get('runbooks/z'))).source).toBe(`---\n# The callee.\nname: Z\n${NOTE}`);
  const after = await edits();
  expect((await cli.call(['apply', folder], env)).stdout).toContain('Changed: 0. Unchanged: 5.');
  expect(await edits()).toEqual(after);
});

test('changes nothing when a file names a connection that the server lacks', async () => {
  const folder = await cli.folder({
    'a.json': { name: 'A', steps },
    'b.json': { name: 'B', steps: [{ name: 'get', type: 'http', connection: 'gone', url: '/' }] },
  });
  expect(await cli.json(['apply', folder], env)).toMatchObject({
    code: 1,
    changes: [],
    problems: [{ path: 'steps[0].connection' }],
  });
  expect(await edits()).toEqual([]);
});

test("changes nothing when a file goes beyond the server's own settings, whatever the local ones say", async () => {
  await ok(bot.admin.put('connections/prod', { type: 'aws', region: 'eu-west-1', actions: ['ssm:*'] }));
  const slow = {
    name: 'slow',
    type: 'command',
    connection: 'prod',
    instance: 'i-0123456789abcdef0',
    run: 'ls',
  };
  const folder = await cli.folder({
    'a.json': { name: 'A', steps },
    'b.json': { name: 'B', steps: [{ ...slow, timeout: '1h' }] },
    'c.json': { trigger: 'daily', type: 'schedule', cron: '0 0 * * *', runbook: 'a', channel: 'slack:ops' },
  });
  expect(await cli.json(['apply', folder], { ...env, RUNBOOK_MAX_COMMAND_TIMEOUT: '2h' })).toMatchObject({
    code: 1,
    problems: [{ path: 'steps[0].timeout' }],
    warnings: expect.arrayContaining([expect.objectContaining({ path: 'channel' })]),
  });
  expect(await edits()).toEqual([]);
});

test('changes nothing when an editor lacks a right, or a change would break a caller on the server', async () => {
  await ok(bot.admin.put('connections/prod', { type: 'aws', region: 'eu-west-1', mode: 'approved' }));
  const command = {
    name: 'up',
    type: 'command',
    connection: 'prod',
    instance: 'i-0123456789abcdef0',
    run: 'id',
  };
  await bot.addRunbook({ name: 'Mighty', steps: [command] });
  await bot.addRunbook({ name: 'Locked', steps });
  await ok(bot.admin.put('runbooks/locked/protected', { protected: true }));
  await bot.addRunbook({ name: 'Callee', steps });
  await bot.addRunbook({ name: 'Caller', steps: calling('callee') });
  await bot.member('editor');
  const before = await edits();
  const folder = await cli.folder({
    'a.json': { name: 'Fine', steps },
    'b.json': { name: 'Direct', steps: [command] },
    'c.json': { name: 'Indirect', steps: calling('mighty') },
    'd.json': { name: 'Locked', description: 'Mine', steps },
    'e.json': { name: 'Callee', inputs: { host: { type: 'string' } }, steps },
  });
  const { code, problems } = await cli.json(['apply', folder], await envOf('editor@example.com'));
  expect([code, problems.map(({ message }: any) => message)]).toEqual([
    1,
    ['Only an admin may write', 'may activate', 'is protected', 'breaks the runbook "caller"'].map((words) =>
      expect.stringContaining(words),
    ),
  ]);
  expect(await edits()).toEqual(before);
});

test('a callee drops an input after its caller has', async () => {
  await bot.addRunbook({ name: 'Callee', inputs: { host: { type: 'string', default: '' } }, steps });
  await bot.addRunbook({ name: 'Caller', steps: calling('callee', { host: 'a' }) });
  const folder = await cli.folder({
    'callee.json': { name: 'Callee', steps },
    'caller.json': { name: 'Caller', steps: calling('callee') },
  });
  expect(await cli.json(['apply', folder], env)).toMatchObject({
    code: 0,
    changes: [{ name: 'caller' }, { name: 'callee' }],
  });
});

test('reads only the callers of the files and what is called, and still suggests the others', async () => {
  await bot.addRunbook({ name: 'Inner', steps });
  await bot.addRunbook({ name: 'Shared', steps });
  await bot.addRunbook({
    name: 'Outer',
    steps: calling('inner'),
    on_attention: { after: 60, call: 'shared' },
  });
  await bot.addRunbook({ name: 'Unrelated', steps: calling('shared') });
  const sent = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => sent.mockRestore());
  const folder = await cli.folder({ 'a.json': { name: 'Inner', steps: calling('unrelatd') } });
  const { problems } = await cli.json(['apply', folder], env);
  expect(problems[0].message).toContain('Did you mean "unrelated"?');
  const read = sent.mock.calls.flatMap(([url]) => /runbooks\/(.+)/.exec(String(url))?.[1] ?? []);
  expect(read).toEqual(['inner', 'outer', 'shared']);
});

test('in JSON, a new order of variables is a change, and a new order of fields is none', async () => {
  const setting = (vars: object) => [{ name: 'note', type: 'set', vars }];
  for (const name of ['A', 'B']) await bot.addRunbook({ name, steps: setting({ x: 1, y: 2 }) });
  const folder = await cli.folder({
    'a.json': { name: 'A', steps: setting({ y: 2, x: 1 }) },
    'b.json': { steps: setting({ x: 1, y: 2 }), name: 'B' },
  });
  const { changes } = await cli.json(['apply', folder], env);
  expect(changes).toMatchObject([{ action: 'update' }, { action: 'unchanged' }]);
});

test('Ctrl-C lets the runbook under way become active, and says how far it came', async () => {
  const folder = await cli.folder({ 'a.json': { name: 'A', steps }, 'b.json': { name: 'B', steps } });
  const proxy = await startHoldingProxy(bot.url, 'PUT');
  const { output, stop } = cli.start(['apply', folder], { ...env, RUNBOOK_URL: proxy.url });
  await proxy.arrived;
  const ended = stop('SIGINT');
  await expect.poll(() => output.stderr).toContain('Stopping');
  proxy.release();
  expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('after 1 of 2') });
  expect(await statuses()).toEqual({ a: 'active' });
});

test('a trigger takes its secret from the environment, keeps it otherwise, and is never switched back on', async () => {
  const folder = await cli.folder({
    'a.yaml': `name: A\n${NOTE}`,
    'hook.yaml': 'trigger: hook\ntype: alert\nsource: generic\nrunbook: a\ncooldown: 5m\nsecret_env: HOOK\n',
  });
  expect(await cli.json(['apply', folder], env)).toMatchObject({
    code: 1,
    problems: [{ path: 'secret_env' }],
  });
  expect(await edits()).toEqual([]);
  const secret = 'a secret of sufficient length';
  const first = await cli.call(['apply', folder], { ...env, HOOK: secret });
  expect([first.code, first.stdout.includes(secret)]).toEqual([0, false]);
  const settings = { type: 'alert', source: 'generic', runbook: 'a', cooldown: 300 };
  await ok(bot.admin.put('triggers/hook', { ...settings, secret, enabled: false }));
  expect((await edits())[0].details).toMatchObject({ new_secret: false });

  expect((await cli.json(['apply', folder], env)).changes[1]).toMatchObject({
    action: 'unchanged',
    status: 'disabled',
  });
});

test('an export keeps what was written and what was there, stays in its folder, and applies as no change', async () => {
  const written = `# Why.\nname: 再起動 # inline\n${NOTE}`;
  await bot.addRunbook(written);
  await bot.addRunbook({ name: 'Package', steps });
  await ok(bot.admin.put('runbooks/package/status', { status: 'disabled' }));
  await ok(bot.admin.put('runbooks/007', `\uFEFF# Draft.\r\nname: Agent\r\n${NOTE}`));
  await ok(bot.admin.put('runbooks/as-json', { name: 'Another name' }));
  await bot.addRunbook(`name: Shared\ndescription: Newer\n${NOTE}`);
  const outside = await cli.folder({ 'precious.yaml': 'kind: Pod\n' });
  const folder = await cli.folder({ 'both.yml': `name: Shared\n---\n# Kept.\nname: Package\n${NOTE}` });
  await symlink(join(outside, 'precious.yaml'), join(folder, '007.yaml'));
  await ok(bot.admin.put('runbooks/package', `---\n# Kept.\nname: Package\n${NOTE}`));
  await ok(bot.admin.put('runbooks/tsconfig', { name: 'tsconfig' }));
  await ok(
    bot.admin.put('triggers/hook', { type: 'alert', source: 'generic', runbook: '007', secret: 'hush' }),
  );

  expect(await cli.call(['export', folder], env)).toMatchObject({ code: 0, stderr: '' });
  const read = (name: string) => readFile(join(folder, name), 'utf8');
  expect(await readdir(folder)).toHaveLength(7);
  expect(await read('hook.trigger.yaml')).toBe(
    'trigger: hook\ntype: alert\nsource: generic\nrunbook: "007"\n',
  );
  expect(await read('再起動.yaml')).toBe(written);
  expect(await read('007-2.yaml')).toBe(`# Draft.\nslug: "007"\nname: Agent\n${NOTE}`);
  expect(await read('both.yml')).toMatch(/Newer\n.*\n---\n# Kept/);
  expect(await read('007.yaml')).toBe('kind: Pod\n');

  const before = await edits();
  expect((await cli.call(['apply', folder], env)).stdout).toContain('Changed: 0. Unchanged: 7.');
  expect(await edits()).toEqual(before);
});
