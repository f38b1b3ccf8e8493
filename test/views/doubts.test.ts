import { expect, test } from 'vitest';
import { rowsOf } from '../../src/chat/replies/run-entries.ts';
import type { Visit } from '../../src/chat/visit.ts';
import { waitingMember } from '../../src/engine/family.ts';
import { hadSetback } from '../../src/engine/setbacks.ts';
import type { RunRow } from '../../src/services/runs/index.ts';
import { msg } from '../../src/text/message.ts';
import { setbackLines } from '../../src/views/run/warnings.ts';
import { begin, gate, http } from './begin.ts';
import { textOf } from './reading.ts';

const DOUBT = /replay may have taken effect/g;

function loseReply(...later: object[]) {
  const run = begin({ steps: [http('replay', { method: 'POST' }), ...later] });
  const error = msg('engine.assertion', { message: 'No reply.' });
  run.world.answer(run.world.tasks()[0], { kind: 'unknown', error });
  return run;
}

test('an approver is told that a skipped step may have taken effect', () => {
  const run = loseReply(gate());
  run.act('skip');
  expect(textOf(run.notice()).match(DOUBT)).toHaveLength(1);
});

test.each(['skip', 'cancel'])(
  'the history keeps the doubt about an unknown outcome after a %s',
  async (action) => {
    const run = loseReply();
    run.act(action);
    const family = run.world.family(run.id);
    const { header, status } = family.run;
    const services = { runs: { get: async () => family } };
    const visit = { view: run.context, caller: { project: header.project }, services } as unknown as Visit;
    const row: RunRow = { ...header, status, hadSetback: hadSetback(family.run) };
    const history = { ...run.card(), blocks: await rowsOf(visit, [row]) };
    for (const card of [run.card(), history]) expect(textOf(card).match(DOUBT)).toHaveLength(1);
  },
);

test('a retry that works ends the doubt', () => {
  const run = loseReply(gate());
  run.act('retry');
  run.succeed();
  expect(textOf(run.notice())).not.toMatch(DOUBT);
  run.act('approve');
  expect(hadSetback(run.world.family(run.id).run)).toBe(false);
});

const refund = http('refund', { method: 'POST' });
const callee = { name: 'sub', type: 'call', runbook: 'child' };
const each = (step: object) => ({ name: 'each', type: 'for_each', items: ['a', 'b'], steps: [step] });

test.each([
  ['refund (item: a)', 'skip', each(refund)],
  ['refund (item: a)', 'skip_item', each(refund)],
  ['child/refund', 'skip', callee],
  ['child/refund (item: a)', 'skip', each(callee)],
])('the doubt about %s outlasts its round or its run after a %s', (named, action, step) => {
  const run = begin({ steps: [step, gate()] }, { others: { child: { steps: [refund] } } });
  const error = msg('engine.assertion', { message: 'No reply.' });
  run.world.answer(run.world.tasks()[0], { kind: 'unknown', error });
  run.act(action, {}, waitingMember(run.world.family(run.id)).run.header.id);
  if (step !== callee) run.succeed();
  const request = run.notice();
  run.act('approve');
  for (const card of [request, run.card()])
    expect(textOf(card).match(/.* may have taken effect/g)).toEqual([`⚠️ ${named} may have taken effect`]);
});

test.each([
  ['refund', { steps: [{ name: 'note', type: 'set', vars: { a: 1 } }], finally: [refund] }],
  [
    'refund (item: a)',
    { steps: [{ ...each({ name: 'note', type: 'set', vars: { a: 1 } }), finally: [refund] }] },
  ],
])('the doubt about the clean-up step %s is told once', (named, main) => {
  const run = begin(main);
  run.world.crash(run.world.tasks()[0]);
  if (run.world.tasks().length > 0) run.succeed();
  expect(textOf(run.card()).match(/.* may have taken effect/g)).toEqual([`⚠️ ${named} may have taken effect`]);
});

test('a request that was cut off in a callee stays in doubt when the callee completes', () => {
  const branches = [http('check'), refund].map((step) => ({ name: `${step.name}_side`, steps: [step] }));
  const both = { name: 'both', type: 'parallel', fail_fast: true, on_failure: 'skip', branches };
  const run = begin({ steps: [callee] }, { others: { child: { steps: [both] } } });
  run.fail();
  run.world.answer(run.world.tasks()[0], { kind: 'stopped', mayBeRunning: true });
  expect(textOf(run.card())).toMatch(/Completed.*child\/refund may have taken effect/s);
});

test("a callee's abandoned clean-up is a setback of its caller", () => {
  const child = { steps: [gate()], finally: [http('check')] };
  const run = begin({ steps: [callee] }, { others: { child } });
  const { id } = waitingMember(run.world.family(run.id)).run.header;
  run.act('cancel', {}, id);
  run.act('cancel', { abandon: true }, id);
  run.act('cancel');
  const family = run.world.family(run.id);
  expect(setbackLines(family, run.context).flat()).toContainEqual(expect.stringMatching(/was abandoned/));
  expect(hadSetback(family.run)).toBe(true);
});
