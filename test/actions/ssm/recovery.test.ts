import { describe, expect, test } from 'vitest';
import { useSsm, WEB } from './harness.ts';

const world = useSsm();
const { perform } = world;
const sends = () => world.ssm.calls.filter((call) => call === 'SendCommand').length;

async function startHeld(instance = {}) {
  world.ssm.instances[0] = { id: WEB, holds: true, ...instance };
  const abort = new AbortController();
  const outcome = perform({ run: 'echo once', timeout: 60 }, { signal: abort.signal });
  await world.sent();
  return { outcome, abort, command: world.ssm.commands[0]! };
}

describe('when AWS is in trouble', () => {
  test('throttling, an outage and a late invocation are waited out', async () => {
    world.ssm.fail('DescribeInstanceInformation', 'outage', 2);
    world.ssm.fail('SendCommand', 'throttle', 2);
    for (const fault of ['not-visible', 'throttle', 'outage', 'lost-reply'] as const) {
      world.ssm.fail('GetCommandInvocation', fault, 2);
    }
    expect((await perform()).kind).toBe('completed');
    expect(world.ssm.commands).toHaveLength(1);
  });

  test('a throttled command is not sent again once another process has taken the step over', async () => {
    world.ssm.fail('SendCommand', 'throttle');
    const keep = async () => {
      if (sends() > 0) throw new Error('Taken over.');
    };
    await expect(perform({}, { keep })).rejects.toThrow('Taken over.');
    expect(world.ssm.commands).toEqual([]);
  });

  test('a command whose reply was lost is found, and not sent again', async () => {
    await perform({ run: 'echo other' }, { key: 'another' });
    world.ssm.fail('SendCommand', 'lost-reply');
    world.ssm.fail('ListCommands', 'not-visible', 2);
    expect((await perform({ run: 'echo ours' })).output.stdout).toBe('ours\n');
    expect(sends()).toBe(2);
  });

  test.each([
    ['lost-request', 'unknown'],
    ['outage', 'unknown'],
    ['late', 'unknown'],
    ['denied', 'failed'],
  ] as const)('a send that meets "%s" is %s, and is not repeated', async (fault, kind) => {
    world.ssm.fail('SendCommand', fault);
    expect((await perform()).kind).toBe(kind);
    expect(sends()).toBe(1);
  });

  test('a result that we may not read is unknown', async () => {
    world.ssm.fail('GetCommandInvocation', 'denied');
    expect(await perform()).toMatchObject({
      kind: 'unknown',
      said: expect.stringContaining('ssm:GetCommandInvocation'),
    });
  });

  test.each([
    ['TimedOut', 'DeliveryTimedOut', 'unknown'],
    ['TimedOut', 'Execution Timed Out', 'failed'],
    ['Failed', 'Undeliverable', 'failed'],
    ['Cancelled', 'Cancelled', 'failed'],
  ] as const)('%s as "%s" is %s', async (status, details, kind) => {
    world.ssm.instances[0]!.answers = { status, details, code: -1 };
    expect((await perform({ ok_exit_codes: [-1] })).kind).toBe(kind);
  });
});

describe('at the deadline', () => {
  test('a running process is killed', async () => {
    const outcome = perform({ run: 'tail -f /dev/null', timeout: 60 });
    await world.sent();
    world.now += 60_000;
    expect((await outcome).said).toMatch(/1 min/);
    await expect.poll(() => world.ssm.commands[0]!.status).toBe('Cancelled');
  });

  test.each([
    [false, 'failed', /timed out after 1 min/],
    [true, 'unknown', /may still be running/],
  ])('a machine that ignores the cancel (%s) leaves the step %s', async (ignoresCancel, kind, reason) => {
    const { outcome, command } = await startHeld({ ignoresCancel });
    world.now += 60_000;
    expect(await outcome).toMatchObject({ kind, said: expect.stringMatching(reason) });
    expect(command.cancelRequests).toBe(1);
  });
});

test.each([false, true])('a cancel says whether the command may be running (%s)', async (ignoresCancel) => {
  const { outcome, abort, command } = await startHeld({ ignoresCancel });
  world.ssm.fail('CancelCommand', 'throttle');
  abort.abort();
  expect(await outcome).toEqual({ kind: 'stopped', mayBeRunning: ignoresCancel });
  expect(command.cancelRequests).toBe(1);
});

describe('another process', () => {
  async function handOver() {
    const { outcome, abort, command } = await startHeld();
    abort.abort('handover');
    expect(await outcome).toEqual({ kind: 'stopped', mayBeRunning: true });
    return command;
  }

  test.each([
    ['its id', 1],
    ['its comment, when the id was never stored', 0],
    ['its comment, with no receipt at all', 9],
  ])('finds the command by %s', async (_, stored) => {
    const command = await handOver();
    command.release();
    const outcome = await perform({}, { resumed: true, receipt: world.receipts[stored] });
    expect(outcome).toMatchObject({ kind: 'completed', output: { stdout: 'once\n' } });
    expect([sends(), command.cancelRequests]).toEqual([1, 0]);
  });

  test('takes a result that came in while nobody watched, however late', async () => {
    const command = await handOver();
    Object.assign(command, { status: 'Success', code: 0 });
    world.now += 3_600_000;
    expect((await perform({}, { resumed: true, receipt: world.receipts[0] })).kind).toBe('completed');
  });

  test('carries out a cancel that came meanwhile', async () => {
    const command = await handOver();
    const outcome = await perform(
      {},
      { resumed: true, receipt: world.receipts[0], signal: AbortSignal.abort() },
    );
    expect([outcome.kind, command.status]).toEqual(['stopped', 'Cancelled']);
  });

  test("never sends a command that it can't find", async () => {
    expect(await perform({}, { resumed: true })).toMatchObject({
      kind: 'unknown',
      said: expect.stringContaining('run-1/do/1'),
    });
    expect(sends()).toBe(0);
  });

  test('that may no longer use the connection leaves the outcome to a person', async () => {
    await handOver();
    expect((await perform({}, { resumed: true, receipt: world.receipts[1], actions: [] })).kind).toBe(
      'unknown',
    );
  });
});
