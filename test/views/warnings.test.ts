import { expect, test } from 'vitest';
import { needOf } from '../../src/chat/replies/runs.ts';
import { endNotice } from '../../src/views/run/notices.ts';
import { paragraph } from '../../src/views/run/words.ts';
import { begin, command, gate, http } from './begin.ts';
import { textOf } from './reading.ts';

const branches = ['check', 'charge'].map((name) => ({
  name: `${name}s`,
  steps: [http(name, { method: 'POST' })],
}));
const both = { steps: [{ name: 'both', type: 'parallel', branches }] };

test.each([
  ['the run', both],
  ['a runbook that it called', { steps: [{ name: 'sub', type: 'call', runbook: 'child' }] }],
])('a request that was cut off in a branch of %s is warned of wherever Retry is offered', (_, main) => {
  const run = begin(main, { others: { child: both } });
  run.fail();
  run.fail();
  const listed = { ...run.card(), blocks: [paragraph(...needOf(run.world.family(run.id), run.context))] };
  for (const card of [run.card(), run.notice(), listed])
    expect(textOf(card).match(/charge may have taken effect/g)).toHaveLength(1);
});

test('a fleet that passed within max_errors names the instances where it failed', () => {
  const fleet = command('restart', { instance: undefined, targets: { ids: ['i-1', 'i-2'] }, max_errors: 1 });
  const { world, id, card, context } = begin({ steps: [fleet] });
  const results = [
    { instance: 'i-1', status: 'completed' },
    { instance: 'i-2', status: 'failed' },
  ];
  world.answer(world.tasks()[0], { kind: 'completed', output: { results } });
  for (const shown of [card(), endNotice(world.family(id), context)])
    expect(textOf(shown)).toMatch(/Completed[\s\S]*restart failed on 1 instance, .*: i-2$/m);
});

test.each([
  [['ann@example.com'], 1],
  [['ann@example.com', 'bo@example.com'], 2],
])('an approval by %j that its starter leaves short of %d calls on the starter', (members, quorum) => {
  const run = begin({ steps: [gate({ approvers: { members }, quorum, allow_self: false })] });
  expect(textOf(run.notice())).toMatch(/@ann@example.com started this run.*\n.*have someone else start it/);
  expect(textOf(run.card())).not.toMatch(/Who can approve: $/m);
});
