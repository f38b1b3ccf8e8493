import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';

let cli: Cli;
let bot: Bot;
let env: Record<string, string>;
beforeAll(async () => {
  [cli, bot] = await Promise.all([openCli(), startBot()]);
  env = { RUNBOOK_URL: bot.url, RUNBOOK_TOKEN: await bot.app.services.operator.token(ADMIN, 'default') };
  await bot.addRunbook(`
name: Gated
inputs: { hosts: { type: list } }
steps:
  - { name: hello, type: notify, message: "\\e[2J{{ inputs.hosts | join('+') }}" }
  - { name: confirm, type: approval, message: Go on?, approvers: { roles: [admin] } }`);
  await bot.addRunbook({
    name: 'Faulty',
    steps: [{ name: 'check', type: 'assert', that: 'false', message: 'No room' }],
  });
});
afterAll(() => Promise.all([cli.remove(), bot.stop()]));

const newest = async () => (await ok(bot.admin.get('runs'))).items[0];
const shown = (read: () => string, words: string) => expect.poll(read, { timeout: 30_000 }).toContain(words);

test('follows a run through an approval and a restart of the server, to its result', async () => {
  const { output, ended } = cli.start(['run', 'gated', 'hosts=a,b=c', '--live'], env);
  await shown(() => output.stdout, 'Go on?');
  await bot.restart({ PORT: new URL(bot.url).port });
  await ok(bot.admin.act(await newest(), 'approve'));
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(stdout.replace(/http\S+/g, 'URL')).toBe(
    '#1 gated · Live · URL\n✓ hello\n  | a+b=c\n… confirm: Awaiting approval · URL\n  | Go on?\n✓ confirm\n#1 Completed\n',
  );
});

test('Ctrl-C leaves the run going, and the same key follows it again', async () => {
  const args = ['run', 'gated', 'hosts=a', '--test', '--key', '夜間'];
  const { output, stop } = cli.start(args, env);
  await shown(() => output.stdout, 'Go on?');
  expect(await stop('SIGINT')).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('is not cancelled'),
  });
  const run = await newest();
  await bot.admin.until(run, 'awaiting_approval');
  await ok(bot.admin.act(run, 'cancel'));
  expect(await cli.json(args, env)).toMatchObject({ code: 4, id: run.id, mode: 'test', status: 'cancelled' });
});

test('a failed step ends the command, unless it is told to wait for a person', async () => {
  const args = ['run', 'faulty', '--live', '--key', 'once'];
  expect(await cli.run(args, env)).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/✗ check\n.*No room/),
  });
  const { output, ended } = cli.start([...args, '--through-pauses'], env);
  await shown(() => output.stdout, 'Paused');
  await bot.advance('25h');
  expect((await ended).code).toBe(1);
});

test.each([
  [['gated', 'hosts=a'], {}, 2, '--live'],
  [['gatd', '--live'], {}, 1, 'Did you mean "gated"?'],
  [['gated', '--live'], { RUNBOOK_TOKEN: 'wrong' }, 1, 'RUNBOOK_TOKEN'],
])('%j with %j starts nothing, and says why', async (args, changed, code, words) => {
  const before = await newest();
  const result = await cli.run(['run', ...args], { ...env, ...changed });
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringContaining(words) });
  expect((await newest())?.id).toBe(before?.id);
});
