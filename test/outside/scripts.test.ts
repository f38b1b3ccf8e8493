import { describe, expect, test } from 'vitest';
import { AWKWARD, useSsm, WEB } from '../actions/ssm/harness.ts';

// Needs `ruby` and `pwsh` on PATH. PowerShell 7 on this machine stands in for Windows PowerShell.

const world = useSsm();

describe.each(['Linux', 'Windows'] as const)('on %s', (platform) => {
  function perform(language, code, fields = {}) {
    world.ssm.instances[0] = { id: WEB, platform };
    return world.perform({ language, code, ...fields });
  }

  test.each([
    ['ruby', 'print ENV["V"], "障{{ x }}"; exit 3'],
    ['powershell', 'param($unused)\n[Console]::Out.Write($env:V + "障{{ x }}"); exit 3'],
    ['python', 'import os\nprint(os.environ["V"] + "障{{ x }}", end="")\nraise SystemExit(3)'],
    ['bash', 'printf %s "$V障{{ x }}"; exit 3'],
  ])('%s sees a value exactly as it is, and gives its exit code', async (language, code) => {
    const { output } = await perform(language, code, { env: { V: '{{ awkward }}' } });
    expect(output).toEqual({ exit_code: 3, stdout: `${AWKWARD}障{{ x }}`, stderr: '', truncated: false });
  });

  test.each([
    ["'fine'", 0],
    ['Get-Item no-such-file', 1],
    ["throw 'no'", 1],
    ['if (', 1],
    ["sh -c 'exit 4'", 4],
  ])('the PowerShell script `%s` exits with %i', async (code, exitCode) => {
    expect((await perform('powershell', code)).output.exit_code).toBe(exitCode);
  });
});

test('a command on Windows is PowerShell', async () => {
  world.ssm.instances[0] = { id: WEB, platform: 'Windows' };
  const outcome = await world.perform({ run: '@{ free = 3 } | ConvertTo-Json', extract: { free: '$.free' } });
  expect(outcome).toMatchObject({ kind: 'completed', output: { free: 3 } });
});
