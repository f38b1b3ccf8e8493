import { expect, test } from 'vitest';
import type { Outcome } from '../../src/engine/task.ts';
import { GET, STOPPED, start, times } from './support.ts';

const FLEET = 'name: fleet, type: command, connection: prod, targets: { tags: { role: web } }, run: uptime';
const PARTLY = { results: [{ instance: 'i-0123456789abcdef0', status: 'completed' }] };
const BESIDE_A_GET = `
  - name: p
    type: parallel
    branches: [{ name: x, steps: [{ ${FLEET} }] }, { name: y, steps: [{ name: a, ${GET} }] }]`;

test('a retry that another branch stops does not forget where the command has worked', () => {
  const run = start(BESIDE_A_GET);
  run.fail('fleet', PARTLY);
  run.answer(STOPPED, 'a');
  run.act('retry');
  run.fail('a');
  run.answer(STOPPED, 'fleet');
  run.act('retry');
  expect(run.task('fleet').task.previousOutput).toEqual(PARTLY);
});

test.each<Outcome>([
  { kind: 'stopped', mayBeRunning: false, output: PARTLY },
  { kind: 'completed', output: PARTLY },
])('nor where it has worked in that very attempt, which ends as $kind', (outcome) => {
  const run = start(BESIDE_A_GET);
  run.fail('a');
  run.answer(outcome, 'fleet');
  expect(run.step('fleet').status).toBe('cancelled');
  run.act('retry');
  expect(run.task('fleet').task.previousOutput).toEqual(PARTLY);
});

test('nor does an attempt that fails with no output, or keeps killing its sender', () => {
  const run = start(`[{ ${FLEET}, retries: 2, retry_delay: 0 }]`);
  run.fail('fleet', PARTLY);
  run.fail();
  times(6, () => run.crash());
  run.act('retry');
  expect(run.task().task.previousOutput).toEqual(PARTLY);
});

test('a fleet whose results are too large to keep is not run again by itself, and says why', () => {
  const run = start(`[{ ${FLEET}, retries: 1, retry_delay: 0, on_failure: { goto: fleet } }]`);
  run.fail('fleet', { results: ['x'.repeat(2 ** 21)] });
  expect([run.status, run.sent]).toEqual(['paused', ['fleet']]);
  expect(run.error('fleet')).toMatch(/^boom.*a retry would also run where it has just worked/);
});

test("a fleet is warned of when its branch's results don't fit into the run", () => {
  const gets = times(4, (index) => `{ name: s${index}, ${GET} }`);
  const run = start(
    `[${gets}, { name: p, type: parallel, branches: [{ name: x, steps: [{ ${FLEET} }] }] }]`,
    { observe: undefined },
  );
  times(4, () => run.ok({ body: 'x'.repeat(2 ** 21 - 20) }));
  run.fail('fleet', PARTLY);
  expect([run.step('fleet').output, run.step('fleet').aftermath]).toEqual([
    undefined,
    'may_have_taken_effect',
  ]);
});

test('the earlier results are not kept once a goto has gone past the failure', () => {
  const run = start(`[{ ${FLEET}, retries: 1, retry_delay: 0, on_failure: { goto: end } }]`);
  run.fail('fleet', PARTLY);
  run.fail();
  expect([run.status, run.step('fleet').previousOutput]).toEqual(['completed', undefined]);
});
