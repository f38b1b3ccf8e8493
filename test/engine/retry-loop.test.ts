import { expect, test } from 'vitest';
import { GET, runbook, start, times } from './support.ts';

test('variables carry between attempts, but only those of the successful one get out', () => {
  const run = start(`
    - { name: init, type: set, vars: { n: 0 } }
    - name: loop
      type: retry_loop
      interval: 5s
      until: ctx.n == 2
      steps:
        - { name: count, type: set, vars: { n: "{{ ctx.n + 1 }}" } }
        - { name: once, type: set, if: ctx.n == 1, vars: { early: true } }
        - { name: get, ${GET} }`);
  run.ok({ body: 1 });
  run.pass(4);
  expect(run.sent).toHaveLength(1);
  run.pass(1);
  run.ok({ body: 2 });
  expect([run.state.ctx, run.step('get').output, run.step('loop').output]).toEqual([
    { n: 2 },
    { body: 2 },
    { attempts: 2 },
  ]);
});

const loop = (attempts: number) => `
  - { name: loop, type: retry_loop, interval: 0, max_attempts: ${attempts}, until: true, steps: [{ name: s, type: set, vars: { x: 1 } }, { name: a, ${GET} }, { name: b, ${GET} }] }`;

test('an inner failure ends the attempt, and the tenth ends the loop, leaving nothing behind', () => {
  const run = start(loop(10));
  times(10, () => run.fail('a', { body: 1 }));
  expect(run.error('loop')).toBe('Gave up after 10 attempts. Step a failed: boom');
  expect([run.state.ctx, run.step('a').output, run.sent.includes('b')]).toEqual([{}, undefined, false]);
  run.act('retry');
  run.finish();
  expect(run.status).toBe('completed');
});

test('eleven attempts are refused', () => {
  expect(() => runbook(loop(11))).toThrow(/10/);
});
