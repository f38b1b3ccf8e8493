import { expect, test } from 'vitest';
import { stateOf } from '../../src/engine/run-state.ts';
import { runCard } from '../../src/views/run/card.ts';
import { begin, http } from './begin.ts';
import { textOf } from './reading.ts';

const calling = () =>
  begin(
    { steps: [{ name: 'sub', type: 'call', runbook: 'child' }] },
    { others: { child: { steps: [http('charge', { method: 'POST' })] } } },
  );

test('a call that pauses on an unknown outcome warns of it once', () => {
  const run = calling();
  run.world.crash(run.world.tasks()[0]);
  const child = run.world.family(run.id).children[0]!.run.header.id;
  const actor = { kind: 'person', id: 'ann@example.com' } as const;
  run.world.submit(child, {
    type: 'act',
    action: 'cancel',
    actor,
    role: 'admin',
    mayRun: true,
    surface: 'teams',
  });
  expect(textOf(run.card()).match(/sub may have taken effect/g)).toHaveLength(1);
});

test('a call that went on past a failure is no plain success', () => {
  const run = calling();
  run.succeed();
  const family = run.world.family(run.id);
  const steps = new Map([['sub', { ...stateOf(family.run, 'sub'), blemished: true }]]);
  expect(textOf(runCard({ ...family, run: { ...family.run, steps } }, run.context))).toContain(
    'sub · ⚠️ a step in it failed',
  );
});
