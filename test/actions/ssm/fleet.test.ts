import { expect, test } from 'vitest';
import { fleetOutcome, resultsSoFar } from '../../../src/actions/ssm/results.ts';
import { idOf, useSsm } from './harness.ts';

const world = useSsm();
const { perform } = world;
const targets = { tags: { role: 'web' } };
const works = { answers: {} };
const breaks = { answers: { status: 'Failed', code: 1, stderr: 'no space' } };

function fleet(...instances: object[]) {
  world.ssm.instances.push(
    ...instances.map((instance, n) => ({ id: idOf(n + 1), tags: { role: 'web' }, ...instance })),
  );
}
const statuses = ({ output }) => output.results.map(({ status }) => status);
const sentTo = () => world.ssm.commands.map(({ instance }) => Number(instance.slice(2)));

test('tags are resolved and recorded first, and each instance has its result', async () => {
  fleet({}, {});
  const run = 'echo "{\\"me\\": \\"$AWS_SSM_INSTANCE_ID\\"}"';
  const { kind, output } = await perform({ targets, run, extract: { me: '$.me' } });
  expect(kind).toBe('completed');
  expect(output.results).toMatchObject(
    [1, 2].map((n) => ({
      instance: idOf(n),
      status: 'completed',
      exit_code: 0,
      truncated: false,
      me: idOf(n),
    })),
  );
  expect(world.receipts[0].map(({ instance }) => instance)).toEqual([idOf(1), idOf(2)]);
});

test('no match fails', async () => {
  expect(await perform({ targets })).toMatchObject({
    kind: 'failed',
    said: expect.stringContaining('No instance matches'),
  });
});

test('a hundred instances are taken, and one more is refused before anything runs', async () => {
  fleet(...Array(100).fill(works));
  expect((await perform({ targets }, { rehearsal: true })).kind).toBe('rehearsed');
  world.ssm.instances[0]!.tags = targets.tags;
  expect((await perform({ targets })).said).toMatch(/limit of 100/);
  expect(sentTo()).toEqual([]);
});

test('no more run at once than max_concurrency', async () => {
  fleet({ holds: true }, { holds: true }, works);
  const outcome = perform({ targets, max_concurrency: 2 });
  await world.sent(2);
  await expect.poll(() => world.ssm.calls.length).toBeGreaterThan(8);
  expect(sentTo().sort()).toEqual([1, 2]);
  for (const command of world.ssm.commands) command.release();
  expect(statuses(await outcome)).toEqual(['completed', 'completed', 'completed']);
});

test('failures within max_errors are tolerated', async () => {
  fleet(breaks, works);
  const outcome = await perform({ targets, max_errors: 1 });
  expect([outcome.kind, statuses(outcome)]).toEqual(['completed', ['failed', 'completed']]);
});

test('one failure too many halts the rest, and a retry covers only those that did not succeed', async () => {
  fleet(works, breaks, { ping: 'ConnectionLost' }, works);
  const first = await perform({ targets, max_errors: 1 });
  expect([first.kind, statuses(first)]).toEqual(['failed', ['completed', 'failed', 'failed', 'skipped']]);
  expect(first.said).toMatch(`2 of 4 instances did not succeed: ${idOf(2)} and ${idOf(3)}.`);

  world.ssm.fail('DescribeInstanceInformation', 'denied');
  const second = await perform({ targets }, { key: '2', previousOutput: first.output });
  expect(second).toMatchObject({ kind: 'failed', output: first.output });

  for (const instance of world.ssm.instances)
    Object.assign(instance, works, { ping: 'Online', tags: targets.tags });
  const third = await perform({ targets }, { key: '3', previousOutput: second.output });
  expect([third.kind, statuses(third)]).toEqual(['completed', Array(4).fill('completed')]);
  expect(sentTo()).toEqual([1, 2, 2, 3, 4]);
});

test('an unknown outcome is never tolerated', async () => {
  fleet(works, works);
  world.ssm.fail('SendCommand', 'lost-request');
  const outcome = await perform({ targets, max_errors: 5 });
  expect([outcome.kind, statuses(outcome)]).toEqual(['unknown', ['unknown', 'skipped']]);
});

test('a failed extract does not make a retry repeat the command', async () => {
  fleet({ answers: { stdout: 'not JSON' } });
  const step = { targets, extract: { a: '$.a' }, max_errors: 5 };
  const first = await perform(step);
  expect(first).toMatchObject({ kind: 'failed', permanent: true });
  await perform(step, { previousOutput: first.output });
  expect(sentTo()).toEqual([1]);
});

test('after a crash at any point, no instance runs the command twice', async () => {
  fleet(works, works, works);
  for (let writes = 1; writes < 6; writes++) {
    world.ssm.commands.length = 0;
    const stored: unknown[] = [];
    const keep = async (receipt) => {
      if (stored.length === writes) throw new Error('crash');
      stored.push(receipt);
    };
    await expect(perform({ targets }, { keep })).rejects.toThrow('crash');
    expect((await perform({ targets }, { resumed: true, receipt: stored.at(-1) })).kind).toBe('completed');
    expect(sentTo()).toEqual([1, 2, 3]);
  }
});

test('after a crash before the first receipt, one search covers the whole fleet, and nothing is sent', async () => {
  fleet(...Array(20).fill(works));
  await perform({ targets: { ids: [idOf(1)] } });
  const { kind, ...outcome } = await perform({ targets }, { resumed: true });
  expect([kind, statuses(outcome)]).toEqual(['unknown', ['completed', ...Array(19).fill('unknown')]]);
  expect(world.ssm.calls.filter((call) => call === 'ListCommands')).toHaveLength(8);
  expect(sentTo()).toEqual([1]);
});

test('a cancel stops those that run, and starts no more', async () => {
  fleet({ holds: true }, { holds: true }, works);
  const cancel = new AbortController();
  const outcome = perform({ targets, max_concurrency: 2, max_errors: 5 }, { signal: cancel.signal });
  await world.sent(2);
  cancel.abort();
  expect(await outcome).toMatchObject({ kind: 'stopped', mayBeRunning: false });
  expect(world.ssm.commands.map(({ status }) => status)).toEqual(['Cancelled', 'Cancelled']);
});

test.each([
  ['failed', false],
  ['unknown', true],
])(
  'a fleet that is stopped says how far it got (%s), and a retry goes on from there',
  async (status, ignoresCancel) => {
    fleet(works, { holds: true, ignoresCancel }, works);
    const cancel = new AbortController();
    const outcome = perform({ targets }, { signal: cancel.signal });
    await world.sent(2);
    cancel.abort();
    const stopped = await outcome;
    expect([stopped.kind, statuses(stopped)]).toEqual(['stopped', ['completed', status, 'skipped']]);

    Object.assign(world.ssm.instances[2]!, works);
    await perform({ targets }, { key: '2', previousOutput: stopped.output });
    expect(sentTo()).toEqual([1, 2, 2, 3]);
  },
);

test('an instance that a stop has not heard back from is unknown, not skipped', () => {
  const hosts = [{ instance: idOf(1), platform: 'unix' as const, sentAt: 1 }];
  expect(statuses({ output: resultsSoFar({ hosts, verdicts: new Map() }, []) })).toEqual(['unknown']);
});

test('a rehearsal names every instance that is out of reach', async () => {
  const outcome = await perform({ targets: { ids: [0, 7, 8].map(idOf) } }, { rehearsal: true });
  expect(outcome).toMatchObject({
    kind: 'unreachable',
    said: expect.stringContaining(`${idOf(7)} and ${idOf(8)}`),
  });
});

test.each([
  ['completed', {}],
  ['failed', { all: 'x'.repeat(23_000) }],
])('results too large to store lose the front of their output (%s)', (kind, extracts) => {
  const hosts = Array.from({ length: 100 }, (_, n) => ({ instance: idOf(n), platform: 'unix' as const }));
  const output = {
    exit_code: 0,
    stdout: `${'\x1b障'.repeat(5000)}end`,
    stderr: 'e'.repeat(8000),
    truncated: false,
    ...extracts,
  };
  const outcome: any = fleetOutcome(
    hosts,
    new Map(hosts.map(({ instance }) => [instance, { kind: 'completed', output }])),
    [],
    0,
  );
  expect(outcome.kind).toBe(kind);
  expect(Buffer.byteLength(JSON.stringify(outcome.output))).toBeLessThan(2 * 2 ** 20);
  expect(outcome.output.results[99]).toMatchObject({
    status: 'completed',
    truncated: true,
    stdout: expect.stringMatching(/^….+end$/),
  });
});
