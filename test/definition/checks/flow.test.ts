import { expect, test } from 'vitest';
import {
  approval,
  ask,
  branch,
  check,
  command,
  forEach,
  http,
  parallel,
  problems,
  retryLoop,
  say,
  times,
  wait,
} from '../checking.ts';

const two = { members: ['a@example.com', 'b@example.com', 'A@example.com'] };

test.each([
  [[say('a'), branch('b', 'a')], 'only jumps forward'],
  [[branch('a', 'a')], 'only jumps forward'],
  [[branch('a', 'finsh'), say('finish')], 'Did you mean "finish"?'],
  [[forEach('a', { steps: [branch('b', 'c')] }), say('c')], 'another list'],
  [{ steps: [http('a', { on_failure: { goto: 'b' } })], finally: [say('b')] }, 'another list'],
  [[http('a', { skippable: false, on_failure: 'skip' })], 'forbids the skip'],
  [[approval('a', { approvers: {} })], 'Nobody is named'],
  [[ask('a', { who: { roles: [] } })], 'Nobody is named'],
  [[approval('a', { on_expiry: 'escalate' })], 'needs escalate_to'],
  [[approval('a', { quorum: 2, skippable: true })], 'skippable: true'],
  [[approval('a', { quorum: 2, on_expiry: 'approve' })], 'on_expiry: approve'],
  [[approval('a', { quorum: 3, approvers: two })], 'people named is 2'],
])('a jump or gate that could not work is a problem (%#)', (runbook, cause) => {
  expect(problems(runbook)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  [[approval('gate', { if: 'run.mode == "live"' })]],
  [[branch('a', 'b'), approval('gate'), say('b')]],
  [[http('a', { on_failure: { goto: 'b' } }), approval('gate'), say('b')]],
])('a path around an approval is a warning (%#)', (steps) => {
  expect(check(steps)).toMatchObject({
    problems: [],
    warnings: [expect.stringContaining('approval "gate"')],
  });
});

test('a jump to an approval, back over it or to the end passes nobody', () => {
  const gate = approval('gate', { quorum: 2, approvers: two });
  const steps = [branch('a', 'gate'), branch('b', 'end'), gate, http('c', { on_failure: { goto: 'a' } })];
  expect(check(steps)).toMatchObject({ problems: [], warnings: [] });
});

const costing = (executions) =>
  times(Math.ceil(executions / 10), String).map((name, index) =>
    say(name, 'Hello', { retries: Math.min(10, executions - index * 10) - 1 }),
  );

test.each([
  ['a retry loop', 20, (steps) => retryLoop('a', { max_attempts: 10, steps })],
  ['a for_each', 4, (steps) => forEach('a', { max_items: 50, steps })],
  ['a single round', 200, (steps) => forEach('a', { steps: steps.slice(1), finally: steps.slice(0, 1) })],
  ['a parallel step', 200, (steps) => parallel('a', steps.slice(1), steps.slice(0, 1))],
])('%s may reach 200 executions and no more', (_, most, make) => {
  expect(problems([make(costing(most))])).toEqual([]);
  expect(problems([make(costing(most + 1))])).toEqual([expect.stringContaining('the limit is 200')]);
});

test('the estimate may reach 24 hours and no more', () => {
  const steps = (duration) => [
    forEach('a', { max_items: 100, steps: [command('b'), command('c')] }),
    retryLoop('d', { max_attempts: 2, interval: 23_400, steps: [command('e')] }),
    parallel('f', [wait('g', { duration: 300 })], [wait('h', { duration: 300 })]),
    wait('i', { duration }),
  ];
  expect(problems(steps(210))).toEqual([]);
  expect(problems(steps(211))).toEqual([
    expect.stringMatching(/^steps\[0\]: .* 24 hr 10 sec, and the limit is 24 hr/),
  ]);
});

test('polling inside a loop counts toward the estimate', () => {
  const steps = [http('b', { until: 'true', max_wait: '1h' })];
  expect(problems([forEach('a', { items: times(24, String), steps })])).toEqual([]);
  expect(problems([forEach('a', { max_items: 100, steps })])).toEqual([expect.stringContaining('100 hr')]);
});

test('loops without max_items share what is left of the 24 hours, and are refused only if one round is too long', () => {
  const polling = (name, max_wait) =>
    forEach(name, { steps: [http(`${name}_poll`, { until: 'true', max_wait })] });
  expect(problems([polling('a', '1h'), polling('b', '2h'), wait('c', { duration: 300 })])).toEqual([]);
  expect(problems([polling('a', '24h'), wait('c', { duration: 1 })])).toEqual([
    expect.stringContaining('24 hr 10 sec'),
  ]);
});

test("a for_each's own on_failure gets a warning, as it does not cover the inner steps", () => {
  expect(check([forEach('a', { on_failure: 'skip', steps: [http('b')] })])).toMatchObject({
    problems: [],
    warnings: [expect.stringContaining('pauses the run at that item')],
  });
});

test('a poll may give up sooner than its interval', () => {
  expect(problems([http('a', { until: 'true', max_wait: '1s' })])).toEqual([]);
});
