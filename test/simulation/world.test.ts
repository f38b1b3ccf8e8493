import { expect, test } from 'vitest';
import { fold } from '../../src/engine/fold.ts';
import { initialState } from '../../src/engine/run-state.ts';
import { GET, refusalOf, start } from '../engine/support.ts';

const WAITS = '[{ name: a, type: wait, duration: 1m }, { name: b, type: wait, duration: 1m }]';

test('one move of the clock meets each deadline at its own time', () => {
  const run = start(WAITS, { startsAt: 0 });
  run.pass(3600);
  expect([run.step('a').endedAt, run.step('b').endedAt, run.world.now()]).toEqual([
    60_000, 120_000, 3_600_000,
  ]);
});

test("a run's whole journal folds to its state", () => {
  const run = start(WAITS);
  run.pass(60);
  expect(fold(initialState(run.state.header), run.world.journal(run.id))).toEqual(run.state);
});

test('a manual world does nothing until its chores are done, and doing one twice changes nothing', () => {
  const run = start(`[{ name: a, ${GET} }]`, { manual: true });
  const [wake] = run.world.chores();
  expect(run.sent).toEqual([]);
  wake!();
  wake!();
  expect([run.sent, run.world.chores()]).toEqual([['a'], []]);
});

test('a run waits for room to send', () => {
  const run = start(`[{ name: a, ${GET} }]`, { capacity: 1 });
  const second = run.world.start({ runbook: 'main' });
  expect(run.world.tasks()).toHaveLength(1);
  run.ok();
  expect(run.task().runId).toBe(second);
});

test('bad inputs start nothing', () => {
  const { world } = start(WAITS);
  expect(refusalOf(() => world.start({ runbook: 'main', inputs: { nope: 1 } }))).toMatch(/^invalid/);
  expect(world.runs()).toHaveLength(1);
});
