import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';
import { freePorts } from '../support/ports.ts';
import { startServer } from './servers.ts';

let cli: Cli;
let bot: Bot;
let env: Record<string, string>;
beforeAll(async () => {
  const [port] = await freePorts(1);
  [cli, bot] = await Promise.all([openCli(), startBot({ env: { PORT: String(port) } })]);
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
const shown = (read: () => string, words: string) => expect.poll(read).toContain(words);

test('follows a run through an approval and a restart of the server, to its result', async () => {
  const { output, ended } = cli.start(['run', 'gated', 'hosts=a,b=c', '--live'], env);
  await shown(() => output.stdout, 'Go on?');
  await bot.restart();
  await ok(bot.admin.act(await newest(), 'approve'));
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(stdout.replace(/http\S+/g, 'URL')).toBe(
    '#1 gated · Live · URL\n✓ hello\n  | a+b=c\n… confirm: Awaiting approval · URL\n  | Go on?\n  | Who can approve: an admin\n✓ confirm\n#1 Completed\n',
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
  expect(await cli.call(args, env)).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/✗ check\n.*No room/),
  });
  const { output, ended } = cli.start([...args, '--through-pauses'], env);
  await shown(() => output.stdout, 'Paused');
  await bot.advance('25h');
  expect((await ended).code).toBe(1);
});

test('says what the run went past, and that nobody can give its approval', async () => {
  const check = { name: 'check', type: 'assert', that: 'false', on_failure: 'skip' };
  const runbook = await bot.addRunbook({ name: 'Lenient', steps: [check] });
  await bot.addRunbook({
    name: 'Stuck',
    steps: [
      { name: 'sub', type: 'call', runbook },
      { name: 'confirm', type: 'approval', approvers: { members: [ADMIN] }, allow_self: false },
    ],
  });
  const { output } = cli.start(['run', 'stuck', '--live'], env);
  await shown(() => output.stdout, 'too few people to approve');
  expect(output.stdout).toMatch(/✓ sub\n⚠️ A step failed on the way.*See sub\.\n… confirm/);
});

test.each([
  [['gated', 'hosts=a'], {}, 2, '--live'],
  [['gated', '--live', '--test'], {}, 2, '--live'],
  [['gated', '--live', '--key', ''], {}, 2, '--key is empty'],
  [['gated.yaml', '--live'], {}, 2, 'apply it first'],
  [['..', '--live'], {}, 2, 'is not a runbook'],
  [['default/gated', '--live', '--project', 'shop'], {}, 2, '--project says'],
  [['gated', 'hosts', '--live'], {}, 2, 'is not name=value'],
  [['gated', 'hosts=a', 'hosts=b', '--live'], {}, 2, 'given twice'],
  [['gated', '--live'], {}, 1, 'hosts'],
  [['gatd', '--live'], {}, 1, 'Did you mean "gated"?'],
  [['gated', '--live'], { RUNBOOK_TOKEN: 'wrong' }, 1, 'RUNBOOK_TOKEN'],
  [['gated', '--live'], { RUNBOOK_TOKEN: '' }, 1, 'Set RUNBOOK_TOKEN'],
  [['gated', '--live'], { RUNBOOK_URL: 'localhost:3000' }, 1, 'Set RUNBOOK_URL'],
])('%j with %j starts nothing, and says why', async (args, changed, code, words) => {
  const before = await newest();
  const result = await cli.call(['run', ...args], { ...env, ...changed });
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringContaining(words) });
  expect((await newest())?.id).toBe(before?.id);
});

test('an address that leads elsewhere, or nowhere, is told apart from a refusal', async () => {
  const stranger = await startServer((request, response) => {
    if (request.url?.startsWith('/down')) request.socket.destroy();
    else response.writeHead(200, { 'content-type': 'application/json' }).end('<html>');
  });
  const at = (RUNBOOK_URL: string) => cli.call(['run', 'gated', '--test'], { ...env, RUNBOOK_URL });
  const notOurs = { code: 1, stderr: expect.stringContaining('does not answer as a Runbook server does') };
  expect(await at(`${bot.url}/api/v1/projects/default`)).toMatchObject(notOurs);
  expect(await at(stranger)).toMatchObject(notOurs);
  expect(await at(`${stranger}/down`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('is running'),
  });
});
