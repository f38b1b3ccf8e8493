import { expect, test } from 'vitest';
import { begin, http } from './begin.ts';
import { textOf } from './reading.ts';

const calling = () =>
  begin(
    { steps: [{ name: 'sub', type: 'call', runbook: 'child' }] },
    { others: { child: { steps: [http('charge', { method: 'POST' })] } } },
  );

function actInChild({ world, id }: ReturnType<typeof calling>, action: 'cancel' | 'skip') {
  const child = world.family(id).children[0]!.run.header.id;
  const actor = { kind: 'person', id: 'ann@example.com' } as const;
  world.submit(child, { type: 'act', action, actor, role: 'admin', mayRun: true, surface: 'teams' });
}

test('a call that pauses on an unknown outcome warns of it once', () => {
  const run = calling();
  run.world.crash(run.world.tasks()[0]);
  actInChild(run, 'cancel');
  expect(textOf(run.card()).match(/sub may have taken effect/g)).toHaveLength(1);
});

test('a call that went on past a failure is no plain success', () => {
  const run = calling();
  run.fail();
  actInChild(run, 'skip');
  expect(textOf(run.card())).toMatch(/A step failed on the way[\s\S]*sub · ⚠️ a step in it failed/);
});
