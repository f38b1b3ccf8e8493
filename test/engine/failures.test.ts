import { expect, test } from 'vitest';
import { admin, COMMAND, editor, GET, POST, REBOOT, start, times, worker } from './support.ts';

const three = (fields: string) =>
  `[{ name: a, ${GET} }, { name: b, ${fields} }, { name: c, ${GET} }, { name: d, ${GET} }]`;

test('a step is retried after its delay, and then the run pauses', () => {
  const run = start(`[{ name: a, ${POST}, retries: 2, retry_delay: 5s }]`);
  run.fail();
  run.pass(4);
  expect(run.sent).toHaveLength(1);
  times(2, () => [run.pass(5), run.fail()]);
  expect([run.status, run.sent.length, run.step('a').starts]).toEqual(['paused', 3, 1]);
});

test('an aws step is never retried by itself', () => {
  const run = start(`[{ name: a, ${REBOOT}, retries: 3 }]`);
  run.fail();
  expect(run.status).toBe('paused');
});

test('on_failure: skip keeps the output and the error for later steps', () => {
  const run = start(`
    - { name: a, ${COMMAND}, on_failure: skip }
    - { name: b, type: set, vars: { seen: "{{ [steps.a.exit_code, steps.a.status, steps.a.error] }}" } }`);
  run.fail('a', { exit_code: 3 });
  expect(run.state).toMatchObject({
    status: 'completed',
    blemished: true,
    ctx: { seen: [3, 'skipped', 'boom'] },
  });
});

test('a goto ahead skips all between', () => {
  const run = start(three(`${GET}, on_failure: { goto: d }`));
  run.ok();
  run.fail();
  expect(run.statuses('b', 'c', 'd')).toEqual(['failed', 'skipped', 'running']);
});

test('a goto back runs the stretch again without its outputs, ten times in all', () => {
  const run = start(three(`${GET}, on_failure: { goto: a }`));
  times(9, () => [run.ok({ body: 1 }), run.fail()]);
  expect([run.status, run.step('a').output]).toEqual(['running', undefined]);
  run.ok();
  run.fail();
  expect(run.refused('retry')).toMatch(/b has started 10 times/);
  run.act('skip');
  expect(run.sent.at(-1)).toBe('c');
});

test('manual retries count towards the ten starts', () => {
  const run = start(`[{ name: a, ${GET} }]`);
  times(9, () => [run.fail(), run.act('retry', worker)]);
  run.fail();
  expect(run.step('a').manualRetries).toBe(9);
  expect(run.refused('retry')).toMatch(/10 times, which is the limit/);
});

test('retry and skip need a failed step, and name the nearest one to a typo', () => {
  const run = start(`[{ name: health, ${GET} }]`);
  expect(run.refused('retry')).toMatch(/no such failed step.*is running/);
  expect(run.refused('skip')).toMatch(/^conflict/);
  expect(run.refused('skip', editor, { step: 'helth' })).toMatch(/^not_found.*health/);
});

test('a failed assert gives its message, and may forbid skipping', () => {
  const run = start('[{ name: a, type: assert, that: 1 > 2, message: "Only {{ 1 }}", skippable: false }]');
  expect(run.error('a')).toBe('Only 1');
  expect(run.refused('skip', admin)).toMatch(/a can't be skipped/);
});

test('a failure that was made good is no blemish', () => {
  const retried = start(`[{ name: a, ${GET} }]`);
  retried.fail();
  retried.act('retry');
  retried.finish();
  const looped = start(`
    - { name: loop, type: retry_loop, interval: 0, until: "steps.a.status == 'completed'", steps: [{ name: a, ${GET}, on_failure: skip }] }`);
  looped.fail();
  looped.finish();
  for (const { state } of [retried, looped])
    expect(state).toMatchObject({ status: 'completed', blemished: false });
});

test('a skip after a failure in any round is a blemish', () => {
  const run = start(`[{ name: loop, type: for_each, items: [a, b, c], steps: [{ name: a, ${GET} }] }]`);
  run.fail();
  run.act('skip');
  run.finish();
  expect(run.state).toMatchObject({ status: 'completed', blemished: true });
});
