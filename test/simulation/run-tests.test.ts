import { describe, expect, test } from 'vitest';
import { runTests } from '../../src/simulation/run-tests.ts';
import { complaints, valid } from './support.ts';

const get = { name: 'get', type: 'http', url: 'https://example.com/health' };
const anywhere = { name: 'do', type: 'command', connection: 'prod', run: 'true' };
const run = { ...anywhere, instance: 'i-1' };
const aws = { name: 'read', type: 'aws', connection: 'prod', action: 'rds:DescribeDBClusters' };
const gate = { name: 'gate', type: 'approval' };
const say = (message: string) => ({ name: 'say', type: 'notify', message });
const paused = { status: 'paused' };

const tried = (steps: object[], test: object = {}, callees = {}) =>
  complaints({ main: { name: 'Main', steps, tests: [{ name: 'case', ...test }] }, ...callees });
const passes = async (...args: Parameters<typeof tried>) => expect(await tried(...args)).toEqual([]);

describe('results', () => {
  test('each test starts afresh, and has its name and place', async () => {
    const tests = [{ name: 'bad', mocks: { get: { fail: 'down' } } }, { name: 'good' }];
    expect(
      await runTests('main', { main: await valid({ name: 'Main', steps: [get], tests }) }),
    ).toMatchObject([
      { name: 'bad', passed: false, path: ['tests', 0] },
      { name: 'good', passed: true, path: ['tests', 1], problems: [] },
    ]);
  });

  test('each unmet expectation says what happened instead', async () => {
    const expected = { steps: { do: 'completed' }, that: 'steps.do.exit_code == 0' };
    expect(
      await tried([run], { mocks: { do: { fail: 'no disk', exit_code: 3 } }, expect: expected }),
    ).toEqual([
      'tests[0].expect.status: Expected the run to be completed, but it was paused. Step do failed: no disk',
      'tests[0].expect.steps.do: Expected step do to be completed, but it was failed. no disk',
      'tests[0].expect.that[0]: Expected this to hold, but it did not: steps.do.exit_code == 0 (steps.do.exit_code = 3)',
    ]);
  });

  test("a condition that can't be evaluated says why", async () => {
    expect(await tried([], { expect: { that: ['1 / 0', 'run.mode == "live"'] } })).toEqual([
      expect.stringContaining('that[0]: Could not evaluate 1 / 0'),
    ]);
  });

  test('a pause that nobody attends to becomes a failure', () =>
    passes([run], { mocks: { do: { exit_code: 1 } }, expect: { status: 'failed' } }));
});

describe('mocks', () => {
  test("the test's mock wins over the step's own", async () => {
    const steps = [{ ...run, mock: { stdout: 'own' } }];
    await passes(steps, { expect: { that: 'steps.do.stdout == "own" and steps.do.exit_code == 0' } });
    await passes(steps, { mocks: { do: { stdout: 'x' } }, expect: { that: 'steps.do.stdout == "x"' } });
  });

  test('a list gives one for each round, and the last repeats', () =>
    passes([{ name: 'each', type: 'for_each', items: [1, 2, 3], steps: [run], collect: 'steps.do.stdout' }], {
      mocks: { do: [{ stdout: 'a' }, { stdout: 'b' }] },
      expect: { that: 'steps.each.results == ["a", "b", "b"]' },
    }));

  test.each([
    [get, { body: { n: 7 } }],
    [get, { body: '{"n": 7}' }],
    [run, { stdout: '{"n": 7}' }],
    [aws, { response: { n: 7 } }],
    [run, { stdout: '{"n": 1}', n: 7 }],
  ])('a reply feeds the extracts: %#', (step, mock) =>
    passes([{ ...step, extract: { n: '$.n' } }], {
      mocks: { [step.name]: mock },
      expect: { that: `steps.${step.name}.n == 7` },
    }),
  );

  test.each([
    [get, { status_code: 503 }, 'paused'],
    [{ ...get, ok_statuses: [503] }, { status_code: 503 }, 'completed'],
    [{ ...run, ok_exit_codes: [0, 1] }, { exit_code: 1 }, 'completed'],
    [{ ...run, extract: { n: '$.n' } }, { stdout: 'not JSON' }, 'paused'],
    [{ ...run, retries: 1 }, [{ exit_code: 1 }, {}], 'completed'],
    [aws, { fail: 'Throttled' }, 'paused'],
  ])('a reply is judged as a real one is: %#', (step, mock, status) =>
    passes([step], { mocks: { [step.name]: mock }, expect: { status } }),
  );

  test('a retry on a fleet keeps the results of the instances that worked', () =>
    passes([{ ...anywhere, targets: { ids: ['i-1', 'i-2'] }, retries: 1 }], {
      mocks: { do: [{ results: [{ stdout: 'first' }, { exit_code: 1 }] }, { stdout: 'second' }] },
      expect: { that: 'steps.do.results | map(attribute="stdout") | list == ["first", "second"]' },
    }));

  const fleetOf = (targets: object, more = {}) => [{ ...anywhere, targets, ...more }];
  const statusesAre = (...statuses: string[]) =>
    `steps.do.results | map(attribute="status") | list == ${JSON.stringify(statuses)}`;

  test('a retry on a fleet that was found by tags goes to the instances that failed', () =>
    passes(fleetOf({ tags: { role: 'web' } }, { retries: 1 }), {
      mocks: { do: [{ results: [{}, { exit_code: 1 }] }, { exit_code: 1 }] },
      expect: { ...paused, that: statusesAre('completed', 'failed') },
    }));

  test('an instance that the mock leaves out works, and those after one failure too many are not run', () =>
    passes(fleetOf({ ids: ['i-1', 'i-2', 'i-3', 'i-4', 'i-5'] }, { max_concurrency: 2 }), {
      mocks: { do: { results: [{ instance: 'i-3', exit_code: 1 }] } },
      expect: { ...paused, that: statusesAre('completed', 'completed', 'failed', 'completed', 'skipped') },
    }));

  test('a day of polls takes no time', () =>
    passes([{ ...get, until: 'steps.get.body == "up"', interval: '15m', max_wait: '24h' }], {
      mocks: { get: { body: 'down' } },
      expect: { ...paused, that: 'steps.get.polls == 97' },
    }));

  test('a missing value names the mock to add, even where the failure is skipped', async () => {
    const steps = [
      { ...get, name: 'get-it' },
      { ...say("{{ steps['get-it'].body }}"), on_failure: 'skip' },
    ];
    expect(await tried(steps)).toEqual([expect.stringContaining("Add body to this test's mocks.get-it")]);
  });

  test.each([
    [say('hi'), {}, 'really runs'],
    [run, { exit_code: 'one' }, 'exit_code must be'],
    [gate, { decision: 'reject' }, 'approved | rejected'],
  ])('a mock that would be ignored is refused: %#', async (step, mock, words) => {
    expect(await tried([step], { mocks: { [step.name]: mock } })).toEqual([expect.stringContaining(words)]);
  });
});

describe('requests', () => {
  test.each([
    [{ ...get, url: 'https://example.com/{{ ".." }}/x' }],
    [{ ...run, instance: '{{ "web-1" }}' }],
    [{ ...aws, params: '{{ {"Identifier": "x"} }}' }],
  ])('one that would be refused fails, whatever its mock: %#', (step) =>
    passes([step], { mocks: { [step.name]: {} }, expect: paused }),
  );

  test('connections and secrets are stood in for', () =>
    passes([
      {
        ...get,
        connection: 'api',
        url: '{{ "https://example.com/next" }}',
        headers: { 'x-key': '{{ secrets.key }}' },
      },
      { ...get, name: 'path', connection: 'api', url: '/v1/{{ secrets.account }}' },
    ]));
});

describe('people', () => {
  const ask = {
    name: 'ask',
    type: 'ask',
    message: 'How many?',
    fields: { n: { type: 'number', default: 2 } },
  };

  test('an approval passes, whatever its quorum', () =>
    passes([
      { ...gate, quorum: 3, allow_self: false, approvers: { roles: ['editor'], members: ['a@example.com'] } },
    ]));

  test.each([
    [{ ...gate, quorum: 2 }, 'rejected', 'paused'],
    [{ ...gate, expires_after: '1h' }, 'expired', 'paused'],
    [{ ...gate, expires_after: '1h', on_expiry: 'approve' }, 'expired', 'completed'],
  ])('an approval follows its mock: %#', (step, decision, status) =>
    passes([step], { mocks: { gate: { decision } }, expect: { status } }),
  );

  test('a question takes its mock, or else its defaults', async () => {
    await passes([ask], { expect: { that: 'steps.ask.n == 2' } });
    await passes([ask], { mocks: { ask: { n: 5 } }, expect: { that: 'steps.ask.n == 5' } });
  });

  test('a question with neither says so', async () => {
    const [first] = await tried([{ ...ask, fields: { reason: {} } }]);
    expect(first).toMatch(/mocks\.ask: .*reason/);
  });
});

describe('calls', () => {
  const call = { name: 'call', type: 'call', runbook: 'other', inputs: { hosts: '{{ [1] }}' } };
  const other = (...steps: object[]) => ({
    other: { name: 'Other', inputs: { hosts: { type: 'list' } }, steps },
  });
  const callee = other(gate, { name: 'set', type: 'set', vars: { n: 1 } });

  test('the callee runs, unless the call is mocked', async () => {
    await passes([call], { expect: { that: 'steps.call.n == 1' } }, callee);
    const mocked = { mocks: { call: { n: 2 } }, expect: { that: 'steps.call.n == 2' } };
    await passes([call], mocked, callee);
    await passes([call], mocked);
  });

  test('with no callee and no mock, it says what to add', async () => {
    expect(await tried([call], { expect: paused })).toEqual([expect.stringContaining('Add its file')]);
  });

  test("an absent callee's inputs are still rendered", () =>
    passes([{ ...call, inputs: { n: '{{ 1 / 0 }}' } }], { mocks: { call: {} }, expect: paused }));

  test("a callee's steps take their own mocks, and its pause is the caller's", () =>
    passes(
      [run, call],
      { mocks: { do: {} }, expect: { ...paused, steps: { call: 'failed' } } },
      other({ ...run, mock: { exit_code: 1 } }),
    ));

  test("a callee's missing value names that runbook", async () => {
    expect(await tried([call], { expect: paused }, other(run, say('{{ steps.do.stdout }}')))).toEqual([
      expect.stringContaining('In runbook other, no mock gives steps.do.stdout'),
    ]);
  });
});
