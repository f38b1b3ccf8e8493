import { expect, test } from 'vitest';
import { BOOM, COMMAND, GET, lead, POST, STOPPED, start, times } from './support.ts';

const both = (fields = '', sibling = POST) =>
  start(`
    - { name: before, type: set, vars: { x: 1 } }
    - name: p
      type: parallel
      ${fields}
      branches:
        - { name: left, steps: [{ name: a, ${GET} }, { name: b, ${COMMAND} }] }
        - { name: right, steps: [{ name: c, ${sibling} }] }
    - { name: after, type: set, vars: { seen: "{{ [steps.a.body, steps.c.body] | default([]) }}" }, on_failure: skip }`);

test('branches run side by side, and their outputs reach later steps', () => {
  const run = both();
  expect([run.status, run.step('p').status, run.sent]).toEqual(['running', 'waiting_child', ['a', 'c']]);
  run.ok({ body: 'c' }, 'c');
  run.finish({ body: 'a' });
  expect(run.state.ctx.seen).toEqual(['a', 'c']);
});

test('a branch reads what came before it, and is the same run to its expressions', () => {
  const run = start(`
    - { name: a, ${GET} }
    - { name: p, type: parallel, branches: [{ name: x, steps: [{ name: n, type: notify, message: "{{ steps.a.body }} {{ run.number }}" }] }] }`);
  run.ok({ body: 'hi' });
  expect(run.step('n').output).toEqual({ message: 'hi 1' });
});

test('the first failure stops the other branches and fails the step', () => {
  const run = both();
  run.fail('a');
  run.answer(STOPPED, 'c');
  expect(run.statuses('p', 'a', 'b', 'c')).toEqual(['failed', 'failed', 'skipped', 'cancelled']);
  expect(run.error('p')).toBe('Branch left did not complete. Step a failed: boom');
});

test('a retry runs only what did not complete, as a new attempt that knows the last output', () => {
  const run = both('fail_fast: false');
  run.ok({ body: 'a' }, 'a');
  run.fail('b', { results: [1] });
  run.ok({ body: 'c' }, 'c');
  run.act('retry');
  expect(run.task('b').task.previousOutput).toEqual({ results: [1] });
  run.ok();
  expect([run.sent, run.step('b').attempt]).toEqual([['a', 'c', 'b', 'b'], 2]);
  expect(run.state).toMatchObject({ ctx: { seen: ['a', 'c'] }, blemished: false });
});

test.each([
  [POST, 'paused', ['a', 'c']],
  [GET, 'running', ['a', 'c', 'a', 'c']],
])('a goto back over a branch that was stopped in %s leaves the run %s', (sibling, status, sent) => {
  const run = both('on_failure: { goto: before }', sibling);
  run.fail('a');
  run.answer(STOPPED, 'c');
  expect([run.status, run.sent]).toEqual([status, sent]);
});

test('on_failure: skip goes past a branch that was stopped', () => {
  const run = both('on_failure: skip');
  run.fail('a');
  run.answer(STOPPED, 'c');
  expect(run.status).toBe('completed');
});

test('a step in a branch starts ten times in all, however often the parallel step does', () => {
  const run = start(
    `[{ name: p, type: parallel, branches: [{ name: x, steps: [{ name: a, ${GET}, on_failure: { goto: a } }] }] }]`,
  );
  times(10, () => run.fail());
  expect(run.refused('retry')).toMatch(/Step a has started 10 times/);
});

test('a cancel reaches every branch, and a repeat meanwhile abandons nothing', () => {
  const run = both();
  run.act('cancel');
  run.pass(60);
  expect(run.refused('cancel', lead)).toMatch(/already cancelled/);
  times(2, () => run.answer(STOPPED));
  expect([run.status, ...run.statuses('p', 'a', 'c')]).toEqual([
    'cancelled',
    'skipped',
    'cancelled',
    'cancelled',
  ]);
});

test("a step that has worked is warned of, though another branch's failure is the one that is shown", () => {
  const run = both('fail_fast: false');
  run.fail('a');
  run.answer({ kind: 'failed', error: BOOM, output: {}, permanent: true }, 'c');
  expect(run.error('p')).toMatch(/left/);
  expect([run.step('a').aftermath, run.step('c').aftermath]).toEqual([undefined, 'may_have_taken_effect']);
});

test('an unskippable step that its own goto has passed does not forbid skipping the rest', () => {
  const run = start(`
    - name: p
      type: parallel
      branches:
        - name: left
          steps: [{ name: a, ${GET}, skippable: false, on_failure: { goto: b } }, { name: b, ${GET} }]`);
  times(2, () => run.fail());
  run.act('skip');
  expect(run.status).toBe('completed');
});

test('a crash in two branches warns of both, though only one is shown as the error', () => {
  const run = both('fail_fast: false');
  run.ok({}, 'a');
  for (const step of ['b', 'c']) run.answer({ kind: 'unknown', error: BOOM }, step);
  expect([run.error('p'), run.step('c').aftermath]).toEqual([
    expect.stringMatching(/left/),
    'may_have_taken_effect',
  ]);
});

test('an abandoned run still shows what its branches did, and what may be running', () => {
  const run = both();
  run.ok({}, 'a');
  for (const abandon of [false, true]) run.act('cancel', lead, { abandon });
  expect([run.status, ...run.statuses('a', 'b')]).toEqual(['cancelled', 'completed', 'cancelled']);
  expect(run.step('b').aftermath).toBe('may_be_running');
});
