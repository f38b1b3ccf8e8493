import { expect, test } from 'vitest';
import { BOOM, COMMAND, DESCRIBE, GET, POST, start, times } from './support.ts';

test.each([GET, DESCRIBE, `${POST}, idempotent: true`, COMMAND])('after a crash, %s is resumed', (fields) => {
  const run = start(`[{ name: a, ${fields} }]`);
  const first = run.task();
  run.world.submit(run.id, { type: 'receipt', ticket: first.request.ticket, receipt: 'r' });
  run.crash();
  expect(run.task().task).toMatchObject({ resumed: true, key: first.task.key, receipt: 'r' });
  run.world.answer(first, { kind: 'completed', output: {} });
  expect(run.status).toBe('running');
});

test('a request that keeps killing its sender is given up', () => {
  const run = start(`[{ name: a, ${GET} }]`);
  times(6, () => run.crash());
  expect(run.status).toBe('paused');
});

const RISKY = `{ name: a, ${POST}, retries: 2, retry_delay: 0, on_failure: skip }`;
const CALL = '{ name: sub, type: call, runbook: sub }';
const loopOf = (step: string) =>
  `[{ name: loop, type: retry_loop, interval: 0, until: false, steps: [${step}] }]`;

test.each([
  ['by itself', `[${RISKY}]`],
  ['in a retry_loop', loopOf(RISKY)],
  ['in a for_each', `[{ name: loop, type: for_each, items: [1, 2], on_failure: skip, steps: [${RISKY}] }]`],
  [
    'in a branch',
    `[{ name: p, type: parallel, on_failure: skip, branches: [{ name: x, steps: [${RISKY}] }] }]`,
  ],
  ['in a callee', loopOf(CALL)],
])('an unsafe request %s waits for a person after a crash', (_, yaml) => {
  const run = start(yaml, { callees: { sub: `[${RISKY}]` } });
  run.crash();
  run.pass(3600);
  expect(run.sent).toEqual(['a']);
  run.act('retry');
  expect(run.sent).toEqual(['a', 'a']);
});

test('a loop goes on once a person has skipped the step in doubt', () => {
  const run = start(loopOf(RISKY));
  run.crash();
  expect(run.error('a')).toMatch(/^Outcome unknown/);
  run.act('skip');
  expect(run.sent).toEqual(['a', 'a']);
});

test("no loop repeats a callee whose clean-up's outcome is unknown", () => {
  const sub = `{ steps: [{ name: b, type: wait, duration: 0 }], finally: [${RISKY}] }`;
  const run = start(loopOf(CALL), { callees: { sub } });
  run.crash();
  expect([run.status, run.sent]).toEqual(['paused', ['a']]);
});

const tooLarge = { kind: 'completed', output: { body: 'x'.repeat(2 ** 21) } } as const;
const unread = { kind: 'failed', error: BOOM, output: { status_code: 200 }, permanent: true } as const;

test.each([
  ['a retry_loop', loopOf(`{ name: a, ${POST} }`)],
  ['a goto', `[{ name: a, ${POST}, retries: 1, on_failure: { goto: a } }]`],
])('%s does not repeat a request that worked but whose output was lost', (_, yaml) => {
  for (const outcome of [tooLarge, unread]) {
    const run = start(yaml);
    run.answer(outcome);
    expect([run.status, run.sent]).toEqual(['paused', ['a']]);
  }
});

test('a loop says why it stopped early, and does repeat a mere read', () => {
  const [write, read] = [start(loopOf(`{ name: a, ${POST} }`)), start(loopOf(`{ name: a, ${GET} }`))];
  write.answer(unread);
  read.answer(unread);
  expect(write.error('loop')).toMatch(/Step a has taken effect, or may have/);
  expect(read.sent).toEqual(['a', 'a']);
});
