import { expect, test } from 'vitest';
import { COMMAND, GET, lead, POST, REBOOT, start, worker } from './support.ts';

test.each([COMMAND, POST])('a cancel stops %s first, and records no late result', (fields) => {
  const run = start(`[{ name: a, ${GET} }, { name: b, ${fields} }, { name: c, ${GET} }]`);
  run.ok();
  run.act('cancel', worker);
  expect([run.status, run.task().request.stop]).toEqual(['cancelling', 'now']);
  run.ok({ body: 'late' });
  expect([run.status, ...run.statuses('a', 'b', 'c')]).toEqual([
    'cancelled',
    'completed',
    'cancelled',
    'skipped',
  ]);
  expect([run.step('b').aftermath, run.step('b').output]).toEqual(['may_have_taken_effect', undefined]);
});

test('a command that ignores the cancel is said to be running', () => {
  const run = start(`[{ name: a, ${COMMAND} }]`);
  run.act('cancel');
  run.answer({ kind: 'stopped', mayBeRunning: true });
  expect([run.status, run.step('a').aftermath]).toEqual(['cancelled', 'may_be_running']);
});

test.each([REBOOT, 'type: approval', 'type: wait, duration: 5m'])('a cancel skips %s at once', (fields) => {
  const run = start(`[{ name: a, ${fields} }]`);
  run.act('cancel');
  expect([run.status, run.step('a').status, run.world.tasks()]).toEqual(['cancelled', 'skipped', []]);
});

test('a second person is told who cancelled, and a finished run cannot be', () => {
  const [run, done] = [start(`[{ name: a, ${POST} }]`), start('[{ name: a, type: wait, duration: 0 }]')];
  run.act('cancel', lead);
  expect(run.refused('cancel')).toMatch(/lead@example.com has already cancelled/);
  expect(done.refused('cancel')).toMatch(/nothing to cancel. Run #1 has completed/);
});

test('an asynchronous call that a cancel overtakes says that it may have taken effect', () => {
  const run = start('[{ name: a, type: call, runbook: sub, mode: async }]', {
    callees: { sub: '[{ name: gate, type: approval }]' },
    manual: true,
  });
  run.world.submit(run.id, { type: 'wake' });
  run.act('cancel');
  const report = { status: 'started', calls: 0 } as const;
  run.world.submit(run.id, { type: 'child_reported', id: run.state.children[0]!.id, report });
  expect([run.status, run.step('a').aftermath]).toEqual(['cancelled', 'may_have_taken_effect']);
});

test('a synchronous child is cancelled with the run, and an asynchronous one is not', () => {
  const run = start(
    '[{ name: a, type: call, runbook: sub, mode: async }, { name: b, type: call, runbook: sub }]',
    { callees: { sub: '[{ name: gate, type: approval }]' } },
  );
  run.act('cancel');
  expect(run.world.runs().map(({ status }) => status)).toEqual([
    'cancelled',
    'awaiting_approval',
    'cancelled',
  ]);
});
