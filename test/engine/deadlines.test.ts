import { expect, test } from 'vitest';
import { COMMAND, english, GET, POST, STOPPED, start } from './support.ts';

/** Starts a run whose timers fire only when the test lets them. */
function startWithLateTimers(yaml: string) {
  const run = start(yaml, { manual: true });
  run.world.submit(run.id, { type: 'wake' });
  return run;
}

test('a pause after a failure ends the run after a day', () => {
  const run = start(`[{ name: a, ${GET} }]`);
  run.fail();
  run.pass(86_399);
  expect(run.status).toBe('paused');
  run.pass(1);
  expect([run.status, english(run.state.ending?.error)]).toEqual([
    'failed',
    expect.stringMatching(/within 24 hr/),
  ]);
});

test('a run fails at its maximum minutes, once its request has stopped', () => {
  const run = start(`{ max_minutes: 1, steps: [{ name: a, ${COMMAND} }] }`);
  run.pass(59);
  expect(run.task().request.stop).toBeUndefined();
  run.pass(1);
  run.answer(STOPPED);
  expect([run.status, english(run.state.ending?.error)]).toEqual([
    'failed',
    expect.stringMatching(/of 1 min/),
  ]);
});

test('the maximum never applies again to a run that awaited approval at that moment', () => {
  const run = start(`{ max_minutes: 1, steps: [{ name: gate, type: approval }, { name: a, ${GET} }] }`);
  run.pass(61);
  run.act('approve');
  run.pass(3600);
  run.ok();
  expect(run.status).toBe('completed');
});

test("time in a child counts for the parent, and the child's own maximum is ignored", () => {
  const run = start('{ max_minutes: 3, steps: [{ name: a, type: call, runbook: sub }] }', {
    callees: { sub: '{ max_minutes: 1, steps: [{ name: w, type: wait, duration: 5m }] }' },
  });
  run.pass(179);
  expect(run.status).toBe('running');
  run.pass(1);
  expect(run.world.runs().map(({ status }) => status)).toEqual(['failed', 'cancelled']);
});

test('an approval that comes after the expiry is refused, though the timer is late', () => {
  const run = startWithLateTimers('[{ name: gate, type: approval, expires_after: 1m }]');
  run.pass(60);
  expect(run.refused('approve')).toBe('conflict: Step gate has expired. Run #1 is paused.');
});

test('a late approval does not pass the next one, which nobody has seen', () => {
  const run = startWithLateTimers(
    '[{ name: one, type: approval, expires_after: 1m, on_expiry: approve }, { name: two, type: approval }]',
  );
  run.pass(60);
  expect(run.refused('approve')).toMatch(/^conflict/);
});

test("a late retry does not overtake an expired question's on_failure", () => {
  const run = startWithLateTimers(
    '[{ name: q, type: ask, message: Hi, expires_after: 1m, on_failure: skip }]',
  );
  run.pass(60);
  expect(run.refused('retry')).toMatch(/has expired. Run #1 has completed/);
});

test.each(['retry', 'cancel'] as const)('a late %s finds that the run has failed', (action) => {
  const run = startWithLateTimers('{ max_minutes: 1, steps: [{ name: a, type: assert, that: false }] }');
  run.pass(60);
  expect(run.refused(action)).toMatch(/Run #1 has failed/);
});

test('a late cancel sends nothing on its way', () => {
  const run = startWithLateTimers(
    `[{ name: gate, type: approval, expires_after: 1m, on_expiry: approve }, { name: a, ${POST} }]`,
  );
  run.pass(60);
  run.act('cancel');
  expect([run.status, run.sent]).toEqual(['cancelled', []]);
});
