import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Cli, openCli } from '../support/cli.ts';

let cli: Cli;
beforeAll(async () => {
  cli = await openCli();
});
afterAll(() => cli.remove());

const NOTE = 'steps:\n  - { name: note, type: notify, message: Hi }\n';

test('files are read as people save them, and what is hidden or unrelated is left alone', async () => {
  const folder = await cli.folder({
    'windows.YML': `\uFEFFname: 再起動\n${NOTE}`.replaceAll('\n', '\r\n'),
    'deep/two.yaml': `---\nname: One\n${NOTE}---\nname: Two\nsteps:\n  - &w { name: a, type: wait, duration: 1 }\n  - { <<: *w, name: b }\n---\n`,
    'plain.json': { name: 'Plain', steps: [{ name: 'a', type: 'call', runbook: 'elsewhere' }] },
    'package.json': { name: 'site', version: '1.0.0' },
    'pod.yaml': 'apiVersion: v1\nkind: Pod\n',
    '.github/broken.yaml': '[',
    '._windows.YML': '\0',
    'README.md': '[',
  });
  expect(await cli.json(['validate', '.', 'plain.json'], {}, folder)).toMatchObject({
    code: 0,
    runbooks: ['one', 'two', 'plain', '再起動'].map((slug) => ({ slug })),
    ignored: ['pod.yaml'],
    problems: [],
    warnings: [{ file: 'plain.json', path: 'steps[0].runbook' }],
  });
});

test('every problem is told at its place with its mend, across files, and moves no cursor', async () => {
  const folder = await cli.folder({
    'a.yaml': 'name: A\nsteps:\n  - name: go\n    type: call\n    runbook: b\n    inputs: { hots: x }\n',
    'b.yaml': `name: B\ninputs: { host: { type: string, default: "" } }\n${NOTE}`,
    'c.yaml': 'name: C\nsteps:\n  - { name: x, type: aws, connection: p, action: ec2:DescribeInstanses }\n',
    'd.yaml': Buffer.from(`\uFEFFname: D\n${NOTE}`, 'utf16le'),
    'e.yaml': 'name: A\n"\\e[2J\\x9b\\r": 1\n',
    'f.yaml': `name: F\n#${'x'.repeat(2 ** 20)}`,
    'g.yaml': 'trigger: g\ntype: schedule\ncron: daily\nrunbook: b\n',
  });
  const { code, stdout } = await cli.run(['validate', '.', 'gone.yaml'], {}, folder);
  expect(code).toBe(1);
  expect(stdout.split('\n')).toEqual(
    [
      /^a.yaml:6:15: error: .*Did you mean "host"/,
      /^c.yaml:3:42: error: .*Did you mean "DescribeInstances"/,
      /^d.yaml:1:1: error: .*Save the file as UTF-8/,
      /^e.yaml:1:1: error: "a" is in a.yaml already/,
      /^e.yaml:2:1: error: \P{Cc}+$/u,
      /^f.yaml:1:1: error: .*larger than the limit/,
      /^g.yaml:3:1: error: .*five fields/,
      /^gone.yaml:1:1: error: There is no such file/,
      /Problems: 8\./,
      /^$/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('a failing test is told at its line, and fails the command', async () => {
  const tests = 'tests:\n  - name: ends\n  - name: pauses\n    expect: { status: paused }\n';
  const folder = await cli.folder({ 'a.yaml': `name: A\n${NOTE}${tests}` });
  const { code, stdout } = await cli.call(['test', join(folder, 'a.yaml')]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^✓ a: ends\n✗ a: pauses\n.*a.yaml:7:15: error: .*\nTests passed: 1. Failed: 1.\n$/);
});

test('the examples pass their own tests', async () => {
  expect(await cli.json(['test', resolve('examples')])).toMatchObject({ code: 0, ok: true });
});

test('a mistyped command gets the nearest one, in the language that .env sets', async () => {
  const folder = await cli.folder({ '.env': 'RUNBOOK_LOCALE=ja\n' });
  expect(await cli.run(['valdate', 'a.yaml'], {}, folder)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^コマンド「valdate」はありません。.*validate/),
  });
});

test('a fault in .env stops a command that needs the settings, and is only pointed out to any other', async () => {
  const folder = await cli.folder({ '.env': 'PORT=3000#dev\n', 'a.yaml': 'name: A' });
  const stderr = expect.stringContaining('cut PORT short');
  expect(await cli.run(['validate', 'a.yaml'], {}, folder)).toMatchObject({ code: 0, stderr });
  expect(await cli.run(['manifest', 'slack'], {}, folder)).toEqual({ code: 1, stdout: '', stderr });
});

test('a folder with nothing to check does not pass', async () => {
  expect(await cli.json(['validate', await cli.folder()])).toMatchObject({ code: 1, ok: false });
});

test.runIf(process.platform === 'linux')(
  'a pipe is refused for what it is, and output that is lost fails the command',
  async () => {
    const script = `echo 'name: A' | "$0" "$1" validate /dev/stdin; "$0" "$1" --version > /dev/full; echo $?`;
    const { stdout, stderr } = await promisify(execFile)(
      'sh',
      ['-c', script, process.execPath, resolve('dist/cli.js')],
      {
        cwd: await cli.folder(),
        env: {},
      },
    );
    expect(stdout).toMatch(/not an ordinary file.*\n1\n$/s);
    expect(stderr).toMatch(/^The output can't be written \(ENOSPC\).*\n$/);
  },
);
