import { expect, test } from 'vitest';
import { lead, POST, REBOOT, STOPPED, start } from './support.ts';

const cleaned = (fields: string, top = '') =>
  `{ steps: [{ name: a, ${fields} }], finally: [{ name: x, ${POST} }, { name: y, ${POST} }], ${top} }`;

test.each([
  ['completed', (run) => run.ok()],
  ['failed', (run) => [run.fail(), run.pass(86_400)]],
  ['cancelled', (run) => [run.act('cancel'), run.answer(STOPPED)]],
])('clean-up runs before a run ends %s', (status, end) => {
  const run = start(cleaned(POST));
  end(run);
  expect(run.status).toBe(status === 'cancelled' ? 'cancelling' : 'running');
  run.finish();
  expect([run.status, run.sent]).toEqual([status, ['a', 'x', 'y']]);
});

test.each(['fail', 'crash'] as const)(
  'after a %s in clean-up, it is recorded and the next step runs',
  (fault) => {
    const run = start(cleaned(POST));
    run.ok();
    run[fault]();
    run.ok();
    expect(run.state).toMatchObject({ status: 'completed', failedCleanup: [{ step: 'x' }], blemished: true });
  },
);

test('clean-up waits for an aws call to land', () => {
  const run = start(cleaned(REBOOT));
  run.act('cancel');
  expect([run.sent, run.task().request.stop]).toEqual([['a'], 'when_done']);
  run.ok();
  expect(run.sent).toEqual(['a', 'x']);
});

test('a first cancel leaves clean-up running, and a second abandons it', () => {
  const run = start(cleaned(POST));
  run.ok();
  run.act('cancel');
  expect(run.task('x').request.stop).toBeUndefined();
  expect(run.refused('cancel', lead, { abandon: false })).toMatch(/already cancelled/);
  run.act('cancel');
  expect([run.status, ...run.statuses('x', 'y')]).toEqual(['cancelled', 'cancelled', 'skipped']);
});

test("a second cancel abandons a callee's clean-up, at any depth", () => {
  const run = start('[{ name: c, type: call, runbook: sub }]', {
    callees: { sub: '[{ name: c, type: call, runbook: leaf }]', leaf: cleaned('type: approval') },
  });
  run.act('cancel');
  expect(run.refused('cancel', lead, { abandon: false })).toMatch(/already cancelled/);
  run.act('cancel');
  expect(run.world.runs().map(({ status }) => status)).toEqual(['cancelled', 'cancelled', 'cancelled']);
});

test('while a callee with no clean-up is being stopped, a repeated cancel is told who was first', () => {
  const run = start(cleaned('type: call, runbook: sub'), { callees: { sub: `[{ name: b, ${POST} }]` } });
  run.act('cancel');
  expect(run.refused('cancel', lead)).toMatch(/editor@example.com has already cancelled/);
  run.answer(STOPPED);
  run.finish();
  expect([run.status, run.sent]).toEqual(['cancelled', ['b', 'x', 'y']]);
});

test.each(['type: approval', 'type: assert, that: false'])(
  'a callee of clean-up never waits at %s',
  (fields) => {
    const run = start(
      '{ steps: [{ name: a, type: wait, duration: 0 }], finally: [{ name: c, type: call, runbook: sub }] }',
      {
        callees: { sub: `[{ name: a, ${fields} }]` },
      },
    );
    expect(run.state).toMatchObject({ status: 'completed', failedCleanup: [{ step: 'c' }] });
  },
);

const ROUNDS = `
  steps: [{ name: loop, type: for_each, items: [1, 2, 3], steps: [{ name: a, ${POST} }], finally: [{ name: x, ${POST} }] }]
  finally: [{ name: y, ${POST} }]`;

test("each round is cleaned up, a skipped or cancelled one too, before the run's own clean-up", () => {
  const run = start(ROUNDS);
  run.fail();
  run.act('skip_item');
  run.ok();
  run.act('cancel');
  run.finish();
  expect([run.status, run.sent]).toEqual(['cancelled', ['a', 'x', 'a', 'x', 'y']]);
});

test('an item that nothing has touched is not cleaned up', () => {
  const run = start(ROUNDS, { capacity: 0, manual: true });
  run.world.submit(run.id, { type: 'wake' });
  run.act('cancel');
  expect(run.statuses('loop', 'x', 'y')).toEqual(['skipped', 'skipped', 'pending']);
});
