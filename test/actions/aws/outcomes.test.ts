import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AwsError, DROP, OWN_ACCOUNT, session } from '../../fakes/aws/index.ts';
import { freePorts } from '../../support/ports.ts';
import { connectionOf, runnerOn, useFakeAws } from './harness.ts';

const t = useFakeAws();
const reboot = { action: 'rds:RebootDBInstance', params: { DBInstanceIdentifier: 'db' } };
const look = { action: 'rds:DescribeDBInstances' };
const role = { role_arn: 'arn:aws:iam::222222222222:role/ops', external_id: 'shared' };
const never = () => new Promise(() => {});
const refuse = (code: string, status?: number) => () => {
  throw new AwsError(code, 'Not now.', status);
};

/** An answer that never comes. The step's 7 seconds end when its request arrives, however long that takes. */
function outlastDeadline() {
  const deadline = new AbortController();
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(deadline.signal);
  onTestFinished(() => timeout.mockRestore());
  return () => {
    deadline.abort(new DOMException('The time is up.', 'TimeoutError'));
    expect(timeout).toHaveBeenCalledWith(7000);
    return never();
  };
}

describe('a request goes out once', () => {
  test.each(['InvalidDBInstanceState', 'Throttling'])('%s fails with its code and message', async (code) => {
    t.aws.on(reboot.action, refuse(code));
    expect(await t.run(reboot)).toMatchObject({
      kind: 'failed',
      text: expect.stringMatching(`${code}\\w*: Not now.`),
    });
    expect(t.aws.inputsOf(reboot.action)).toHaveLength(1);
  });

  describe.each([
    ['a 500', () => refuse('InternalFailure', 500), 30],
    ['a dropped connection', () => () => DROP, 30],
    ['a timeout', outlastDeadline, 7],
  ])('after %s', (_, prepareAnswer, timeout) => {
    test.each([
      ['a change is unknown', reboot, 'unknown'],
      ['an idempotent change has failed', { ...reboot, idempotent: true }, 'failed'],
      ['a read has failed', look, 'failed'],
    ])('%s', async (_, step, kind) => {
      t.aws.on(step.action, prepareAnswer());
      const outcome = await t.run({ ...step, timeout });
      expect(outcome.kind).toBe(kind);
      expect(outcome.permanent).toBeFalsy();
      expect(t.aws.inputsOf(step.action)).toHaveLength(1);
    });
  });

  test('an answer that is not AWS leaves a change unknown', async () => {
    t.aws.onRest('ecs:StopTask', (_, response) => response.end('<html>'));
    expect((await t.run({ action: 'ecs:StopTask', params: { task: 'a' } })).kind).toBe('unknown');
  });

  test('a refused connection has surely changed nothing', async () => {
    const [port] = await freePorts(1);
    vi.stubEnv('AWS_ENDPOINT_URL_RDS', `http://127.0.0.1:${port}`);
    expect(await t.run(reboot)).toMatchObject({
      kind: 'failed',
      text: expect.stringContaining('was not sent'),
    });
  });

  test('after a crash a read is sent again, and a change is not', async () => {
    t.aws.on(look.action, {});
    expect((await t.run(look, { task: { resumed: true } })).kind).toBe('completed');
    expect((await t.run(reboot, { task: { resumed: true } })).kind).toBe('unknown');
  });

  test('a process that has lost the run sends no change', async () => {
    await expect(t.run(reboot, { keep: () => Promise.reject(new Error('lost')) })).rejects.toThrow('lost');
    expect(t.aws.inputsOf(reboot.action)).toEqual([]);
  });
});

describe('a cancel', () => {
  test.each([
    ['while signing in', 'sts:AssumeRole', false],
    ['in flight', reboot.action, true],
  ])('%s', async (_, action, mayBeRunning) => {
    const cancel = new AbortController();
    t.aws.on(action, () => {
      cancel.abort();
      return never();
    });
    expect(await t.run(reboot, { connection: role, signal: cancel.signal })).toEqual({
      kind: 'stopped',
      mayBeRunning,
    });
  });

  test('beforehand sends nothing', async () => {
    expect(await t.run(reboot, { signal: AbortSignal.abort() })).toEqual({
      kind: 'stopped',
      mayBeRunning: false,
    });
    expect(t.aws.calls).toEqual([]);
  });
});

describe('credentials', () => {
  test('a role is assumed once, for every service and step', async () => {
    t.aws.on(look.action, {});
    await Promise.all([
      t.run(look, { connection: role }),
      t.run(look, { connection: role }),
      t.clients.ssm(connectionOf(role)),
    ]);
    expect(t.aws.calls).toMatchObject([
      { accessKey: 'testing', input: { RoleArn: role.role_arn, ExternalId: 'shared' } },
      { accessKey: 'ASIA222222222222' },
      { accessKey: 'ASIA222222222222' },
    ]);
  });

  test('a session is not lent to a connection with another external id', async () => {
    await t.clients.ssm(connectionOf(role));
    await t.clients.ssm(connectionOf({ ...role, external_id: 'other' }));
    expect(t.aws.inputsOf('sts:AssumeRole').map((input) => input.ExternalId)).toEqual(['shared', 'other']);
  });

  test('a session near its end is renewed', async () => {
    t.aws.on(look.action, {});
    t.aws.on('sts:AssumeRole', session('ASIAOLD', 60_000));
    await t.run(look, { connection: role });
    t.aws.on('sts:AssumeRole', session('ASIANEW'));
    await t.run(look, { connection: role });
    expect(t.aws.calls.at(-1)?.accessKey).toBe('ASIANEW');
  });

  test('a role that is refused is named, and asked for again next time', async () => {
    t.aws.on('sts:AssumeRole', refuse('AccessDenied', 403));
    const { kind, text } = await t.run(reboot, { connection: role });
    expect([kind, text]).toEqual([
      'failed',
      expect.stringMatching(/role\/ops \(AccessDenied: Not now.\).*trust policy/),
    ]);
    t.aws.reset();
    t.aws.on(reboot.action, {});
    expect((await t.run(reboot, { connection: role })).kind).toBe('completed');
  });

  test("signing in counts toward the step's timeout", async () => {
    t.aws.on('sts:AssumeRole', never);
    const outcome = await t.run({ ...reboot, timeout: 1 }, { connection: role });
    expect(outcome).toMatchObject({
      kind: 'failed',
      text: expect.stringMatching(/was not sent \(TimeoutError/),
    });
  });

  test('having none is said plainly', async () => {
    for (const name of Object.keys(process.env)) {
      if (/^AWS_(ACCESS|SECRET|PROFILE|CONTAINER|WEB_IDENTITY)/.test(name)) vi.stubEnv(name, undefined);
    }
    vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', '/dev/null');
    vi.stubEnv('AWS_CONFIG_FILE', '/dev/null');
    expect(await t.run(reboot)).toMatchObject({
      kind: 'failed',
      text: expect.stringContaining('no AWS credentials'),
    });
  });
});

describe('the budget', () => {
  test("is that of the role's account, or else of the bot's own, which is looked up once", async () => {
    t.aws.on(look.action, {});
    const take = vi.fn(async () => 0);
    const run = runnerOn(t.clients, { take });
    await run(look);
    await run(look, { task: { isPoll: true } });
    await run(look, { connection: role });
    expect(take.mock.calls).toEqual([
      [OWN_ACCOUNT, 0],
      [OWN_ACCOUNT, 10],
      ['222222222222', 0],
    ]);
    expect(t.aws.inputsOf('sts:GetCallerIdentity')).toHaveLength(1);
  });

  test('fails a step that is over it, saying when to try again', async () => {
    const outcome = await runnerOn(t.clients, { take: async () => 1200 })(reboot);
    expect(outcome).toMatchObject({ kind: 'failed', text: expect.stringContaining('Try again in 2 sec') });
    expect(t.aws.inputsOf(reboot.action)).toEqual([]);
  });

  test('makes a poll wait until there is room', async () => {
    t.aws.on(look.action, {});
    const waits = [1, 1, 0];
    const outcome = await runnerOn(t.clients, { take: async () => waits.shift()! })(look, {
      task: { isPoll: true },
    });
    expect([outcome.kind, waits]).toEqual(['completed', []]);
  });

  test('lets a step pass a waiting poll, and the next poll go when that one is cancelled', async () => {
    t.aws.on(look.action, {});
    const take = vi.fn(async () => 0).mockResolvedValueOnce(3_600_000);
    const run = runnerOn(t.clients, { take });
    const cancel = new AbortController();
    const first = run(look, { task: { isPoll: true }, signal: cancel.signal });
    await vi.waitFor(() => expect(take).toHaveBeenCalled(), 20_000);
    const second = run(look, { task: { isPoll: true } });
    expect((await run(look)).kind).toBe('completed');
    expect(take).toHaveBeenCalledTimes(2);
    cancel.abort();
    expect([(await first).kind, (await second).kind]).toEqual(['stopped', 'completed']);
  });
});
