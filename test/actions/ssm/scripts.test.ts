import { describe, expect, test } from 'vitest';
import { AWKWARD, idOf, useSsm, WEB } from './harness.ts';

const world = useSsm();
const { perform } = world;

describe('a script', () => {
  test.each([
    { run: 'printf %s "$code"' },
    { language: 'bash', code: '[[ 1 ]] && printf %s "$code"' },
    { language: 'python', code: 'import os\nprint(os.environ["code"], end="")' },
  ])('sees a value exactly as it is: %j', async (fields) => {
    expect(await perform({ ...fields, env: { code: '{{ awkward }}' } })).toEqual({
      kind: 'completed',
      output: { exit_code: 0, stdout: AWKWARD, stderr: '', truncated: false },
    });
    expect(world.ssm.commands).toMatchObject([{ instance: WEB, comment: 'run-1/do/1' }]);
  });

  test('reaches the machine as written', async () => {
    const { output } = await perform({ run: `echo '{{ssm:/a}} {{.Names}} $$'` });
    expect(output.stdout).toBe('{{ssm:/a}} {{.Names}} $$\n');
  });

  test('of the largest size is accepted by SSM', async () => {
    expect((await perform({ run: '#'.repeat(40_960) })).kind).toBe('completed');
  });

  test('fails on an exit code that is not listed, and quotes its last line', async () => {
    const run = `echo '{"free": 3}'; echo one >&2; echo 'disk full' >&2; exit 3`;
    expect(await perform({ run, extract: { free: '$.free' } })).toMatchObject({
      kind: 'failed',
      said: `The command on ${WEB} ended with exit code 3: disk full`,
      output: { exit_code: 3, stderr: 'one\ndisk full\n', free: 3 },
    });
    expect((await perform({ run, ok_exit_codes: [3] })).kind).toBe('completed');
  });

  test.each([125, 137, 194])(
    'that exits with %i gives that code, and is neither a timeout nor a reboot',
    async (code) => {
      expect(await perform({ run: `printf oh >&2; exit ${code}`, ok_exit_codes: [code] })).toMatchObject({
        kind: 'completed',
        output: { exit_code: code, stderr: 'oh' },
      });
    },
  );

  test('goes to Windows as PowerShell', async () => {
    const answers = { status: 'Failed', code: 125, stderr: 'runbook-bot: exit code 3010\r\n' } as const;
    world.ssm.instances[0] = { id: WEB, platform: 'Windows', answers };
    expect((await perform({ env: { A: '{{ awkward }}' } })).output).toMatchObject({
      exit_code: 3010,
      stderr: '',
    });
    expect(world.ssm.commands[0]!.document).toBe('AWS-RunPowerShellScript');
  });
});

describe('output', () => {
  const flood = { language: 'python', code: 'print("障" * 9000)' };

  test('that SSM cut is marked', async () => {
    expect((await perform(flood)).output.truncated).toBe(true);
    expect((await perform({ run: 'seq 9000 >&2' })).output.truncated).toBe(true);
  });

  test.each([
    [flood, /SSM cut its stdout/],
    [{ run: 'echo done' }, /not JSON/],
  ])('that nothing can be extracted from fails for good, and is kept', async (fields, reason) => {
    expect(await perform({ ...fields, extract: { a: '$.a' } })).toMatchObject({
      kind: 'failed',
      permanent: true,
      said: expect.stringMatching(reason),
      output: { exit_code: 0 },
    });
  });
});

describe('nothing is sent', () => {
  test.each([
    [{ id: idOf(9) }, /doesn't know/],
    [{ id: WEB, ping: 'ConnectionLost' }, /not online/],
    [{ id: WEB, type: 'ManagedInstance' }, /not an EC2 instance/],
  ] as const)('to %j, which a rehearsal finds unreachable', async (instance, reason) => {
    world.ssm.instances[0] = instance;
    const said = expect.stringMatching(reason);
    expect(await perform()).toMatchObject({ kind: 'failed', said });
    expect(await perform({}, { rehearsal: true })).toMatchObject({ kind: 'unreachable', said });
    expect(world.ssm.calls).not.toContain('SendCommand');
  });

  test('to what is no EC2 id, which a rehearsal finds unreachable too', async () => {
    const outcome = await perform({ instance: 'mi-0123456789abcdef0' }, { rehearsal: true });
    expect(outcome).toMatchObject({ kind: 'unreachable', said: expect.stringMatching(/on-premises/) });
  });

  test('in a rehearsal', async () => {
    expect((await perform({}, { rehearsal: true })).kind).toBe('rehearsed');
    expect(world.ssm.calls).toEqual(['DescribeInstanceInformation']);
  });

  test('on a connection that does not list commands', async () => {
    expect(await perform({}, { actions: ['rds:*'] })).toMatchObject({
      kind: 'failed',
      permanent: true,
      said: expect.stringContaining('ssm:SendCommand'),
    });
    expect(world.ssm.calls).toEqual([]);
  });

  test('by a process that has lost the task', async () => {
    await expect(perform({}, { keep: () => Promise.reject(new Error('taken over')) })).rejects.toThrow(
      'taken over',
    );
    expect(world.ssm.calls).not.toContain('SendCommand');
  });

  test('after a cancel', async () => {
    expect(await perform({}, { signal: AbortSignal.abort() })).toEqual({
      kind: 'stopped',
      mayBeRunning: false,
    });
    expect(world.ssm.calls).toEqual([]);
  });
});
