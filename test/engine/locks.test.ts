import { expect, test } from 'vitest';
import { actOf, POST, refusalOf, start, times, worker } from './support.ts';

const locked = (conflict: string, step = `{ name: a, ${POST} }`) => `
  inputs: { db: { default: one } }
  lock: { key: "db-{{ inputs.db }}", on_conflict: ${conflict} }
  steps: [${step}]`;

test('a held lock refuses a live run with the same key, and names the holder', () => {
  const run = start(locked('refuse'));
  const again = (more = {}) => refusalOf(() => run.world.start({ runbook: 'main', ...more }));
  expect(again()).toMatch(/Run #1 of main, started by editor@example.com, holds the lock "db-one"/);
  expect([again({ inputs: { db: 'two' } }), again({ mode: 'test' })]).toEqual(['not refused', 'not refused']);
  run.ok();
  expect(again()).toBe('not refused');
});

test('queued runs take their turns in order, and a cancelled one never begins', () => {
  const run = start(`${locked('queue')}\n  finally: [{ name: x, type: notify, message: bye }]`);
  const [second] = times(3, () => run.world.start({ runbook: 'main' })) as string[];
  run.world.submit(second!, actOf('cancel', worker));
  run.ok();
  expect(run.world.runs().map(({ status }) => status)).toEqual([
    'completed',
    'cancelled',
    'running',
    'queued',
  ]);
  expect(run.changes('notified', second)).toEqual([]);
});

test.each([
  ['sync', 'running'],
  ['async', 'paused'],
])("a %s child that needs its parent's lock leaves the parent %s", (mode, status) => {
  const step = `{ name: c, type: call, runbook: sub, mode: ${mode} }`;
  expect(start(locked('refuse', step), { callees: { sub: locked('refuse') } }).status).toBe(status);
});

test('a key may have 200 characters', () => {
  const withKey = (length: number) =>
    refusalOf(() => start(locked('refuse'), { inputs: { db: 'x'.repeat(length - 3) } }));
  expect([withKey(200), withKey(201)]).toEqual([
    'not refused',
    expect.stringMatching(/201 characters; it needs 1 to 200/),
  ]);
});
