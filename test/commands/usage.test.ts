import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createProgram } from '../../src/commands/program.ts';
import { type Cli, openCli } from '../support/cli.ts';

let cli: Cli;
beforeAll(async () => {
  cli = await openCli();
});
afterAll(() => cli.remove());

const JA = { RUNBOOK_LOCALE: 'ja' };
const under = (command: Command, words: string[] = []): [string[], Command][] => [
  [words, command],
  ...command.commands.flatMap((each) => under(each, [...words, each.name()])),
];

test.each([
  ['validate', '<file> is missing. Write: runbook validate [options] <file...>'],
  ['login a@example.com b', '"b" is one word too many. Write: runbook login [options] <email>'],
  ['serve now', '"now" is one word too many. Write: runbook serve [options]'],
  ['token a@example.com --project', '--project needs a value after it.'],
  ['run a --lve', 'There is no option "--lve". Did you mean "--live"?'],
  ['doctor --token=hunter2', 'There is no option "--token". The options are --json and --help.'],
  ['apply a --draft --activate', 'Give either --draft or --activate, not both.'],
  ['manifest slak', 'There is no command "slak". Did you mean "slack"?'],
])('"%s" gets one line, in either language', async (typed, line) => {
  expect(await cli.call(typed.split(' '))).toEqual({ code: 2, stdout: '', stderr: `${line}\n` });
  const { code, stderr } = await cli.call(typed.split(' '), JA);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^.*\p{Script=Hiragana}.*\n$/u)]);
});

test('with --json, a wrong command line gives JSON too', async () => {
  expect(await cli.json(['validate'])).toMatchObject({ code: 2, ok: false });
});

test('no words at all fail with the help, and --version gives the version alone', async () => {
  expect(await cli.call([])).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(/^Usage:/) });
  expect(await cli.call(['--version'])).toEqual({
    code: 0,
    stdout: `${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`,
    stderr: '',
  });
});

test.each(under(createProgram()))(
  '%j has its help in Japanese, and is in the manual',
  async (words, command) => {
    const { code, stdout } = await cli.call([...words, '--help'], JA);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^使い方: runbook/)]);
    expect(stdout).not.toMatch(/Options|Arguments|Commands|display|default:/);
    const manual = readFileSync('docs/cli.md', 'utf8');
    for (const name of [words.join(' '), ...command.options.map(({ long }) => long)])
      expect(manual).toContain(name);
  },
);
