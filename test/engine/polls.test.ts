import { expect, test } from 'vitest';
import { DESCRIBE, GET, start, times } from './support.ts';

const waiting = (fields = '', options = {}) => {
  const run = start(
    `[{ name: get, ${GET} }, { name: w, type: wait_until, poll: get, until: steps.get.body.up, ${fields} }]`,
    options,
  );
  run.ok({ body: 'first' });
  return run;
};
const DOWN = { body: { up: false } };

test('wait_until polls until the newest answer will do, and the polled step keeps its output', () => {
  const run = waiting('interval: 5s');
  run.ok(DOWN);
  run.pass(4);
  expect(run.world.tasks()).toEqual([]);
  run.pass(1);
  run.fail();
  run.pass(5);
  run.ok({ body: { up: true } });
  expect([run.step('w').output, run.step('w').error]).toEqual([{ body: { up: true }, polls: 3 }, undefined]);
  expect(run.step('get').output).toEqual({ body: 'first' });
});

test("it gives up at max_wait, with the last poll's failure", () => {
  const run = waiting('interval: 10s, max_wait: 15s');
  times(2, () => [run.ok(DOWN), run.pass(10)]);
  run.fail();
  expect(run.error('w')).toMatch(/3 polls \(max_wait is 15 sec\).*\nThe last poll failed: boom/);
});

test('it gives up at 5,000 polls', () => {
  const run = waiting('interval: 5s, max_wait: 24h', { observe: undefined });
  times(4999, () => [run.ok(DOWN), run.pass(5)]);
  expect(run.status).toBe('running');
  run.ok(DOWN);
  expect(run.error('w')).toMatch(/5,000 polls, which is the limit/);
});

test('a condition that cannot be evaluated fails the step, which keeps the answer', () => {
  const run = waiting();
  run.ok({ body: { state: 'up' } });
  expect([run.status, run.step('w').output]).toEqual(['paused', { body: { state: 'up' }, polls: 1 }]);
});

test('until repeats a step in place, afresh in each round of a loop', () => {
  const run = start(`
    - { name: loop, type: for_each, items: [1, 2], collect: steps.a.polls, steps: [{ name: a, ${DESCRIBE}, until: steps.a.response == item }] }`);
  times(3, (index) => [run.ok({ response: index }), run.pass(10)]);
  expect(run.step('loop').output).toEqual({ count: 2, results: [2, 1] });
});
