import { expect, test } from 'vitest';
import { runJson } from '../../src/api/run-json.ts';
import { runViewJson } from '../../src/api/run-view.ts';
import { entryOf, needOf } from '../../src/chat/replies/run-entries.ts';
import type { Visit } from '../../src/chat/visit.ts';
import { endNotice } from '../../src/views/run/notices.ts';
import { paragraph } from '../../src/views/run/words.ts';
import { timelineMarkdown } from '../../src/views/timeline/index.ts';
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
  const { warnings } = runJson(run.world.family(run.id), { locale: 'en', publicUrl: 'https://example.com' });
  expect(warnings).toEqual([expect.stringContaining('charge may have taken effect')]);
});

const fleet = command('restart', { instance: undefined, targets: { ids: ['i-1', 'i-2'] }, max_errors: 1 });

function passFleet({ world }: ReturnType<typeof begin>, failed?: string) {
  const results = ['i-1', 'i-2'].map((instance) => ({
    instance,
    status: instance === failed ? 'failed' : 'completed',
  }));
  world.answer(world.tasks()[0], { kind: 'completed', output: { results } });
}

test('a fleet that passed within max_errors names the instances where it failed', () => {
  const run = begin({ steps: [fleet] });
  const { world, id, card, context } = run;
  passFleet(run, 'i-2');
  for (const shown of [card(), endNotice(world.family(id), context)])
    expect(textOf(shown)).toMatch(/Completed[\s\S]*restart failed on 1 instance, .*: i-2$/m);
});

test('the timeline names them too, as its line for the step says only that it completed', () => {
  const run = begin({ steps: [fleet] });
  passFleet(run, 'i-2');
  expect(timelineMarkdown({ ...run.world.family(run.id), lines: [], omitted: 0 }, run.context)).toContain(
    '- ⚠️ `restart` failed on 1 instance, which max_errors allows: `i-2`\n',
  );
});

test.each([
  ['a fleet', { steps: [fleet] }, 'Retry runs this step again, only on the instances where'],
  ['a parallel step', both, 'Retry runs this step again, but only what did not complete'],
])('the page says how little the retry of %s covers', (_, definition, scope) => {
  const run = begin(definition);
  while (run.world.tasks().length > 0) run.fail();
  const { briefing } = runViewJson(
    { family: run.world.family(run.id), may: ['retry'] },
    { locale: 'en', publicUrl: 'https://example.com' },
  );
  expect(textOf({ ...run.card(), blocks: briefing })).toContain(scope);
});

const call = { name: 'sub', type: 'call', runbook: 'child' };
const each = (...steps: object[]) => ({ name: 'each', type: 'for_each', items: ['a', 'b', 'c'], steps });

test.each([
  ['a loop', each(fleet), 'restart'],
  ['a runbook that a loop calls', each(call), 'child/restart'],
])('the instances that failed within max_errors in %s are still named after their round', (_, loop, name) => {
  const run = begin({ steps: [loop, gate()] }, { others: { child: { steps: [fleet] } } });
  for (const failed of ['i-2', 'i-1', undefined]) passFleet(run, failed);
  const asked = run.notice();
  run.act('approve');
  for (const shown of [asked, run.card(), endNotice(run.world.family(run.id), run.context)])
    expect(textOf(shown).match(/.*max_errors.*/g)).toEqual([
      `⚠️ ${name} failed on 2 instances, which max_errors allows: i-2, i-1`,
    ]);
});

test('they are also named when the runbook that tolerated them fails later', () => {
  const child = { steps: [fleet, { name: 'check', type: 'assert', that: 'false' }] };
  const run = begin({ steps: [gate()], finally: [call] }, { others: { child } });
  run.act('approve');
  passFleet(run, 'i-1');
  expect(textOf(run.card())).toMatch(/child\/restart failed on 1 instance.*Clean-up failed at sub/s);
});

const lenient = [fleet, http('warm', { on_failure: 'skip' })];

test.each([
  ['the run', [...lenient, gate()], []],
  ['a called runbook', [call], [...lenient, gate()]],
  ['the caller', [...lenient, call], [gate()]],
])('a request for approval says what %s has gone past', (_, steps, called) => {
  const run = begin({ steps }, { others: { child: { steps: called } } });
  passFleet(run, 'i-2');
  run.fail();
  expect(textOf(run.notice())).toMatch(
    /A step failed on the way.*See warm\.\n.*restart failed on 1 .*: i-2$/m,
  );
  const listed = { ...run.card(), blocks: [paragraph(...needOf(run.world.family(run.id), run.context))] };
  for (const card of [run.card(), listed]) expect(textOf(card)).toContain('restart failed on 1 instance');
});

test('so does a question, which may reach someone in private', () => {
  const run = begin({ steps: [...lenient, { name: 'check', type: 'ask', message: 'Is it quiet?' }] });
  passFleet(run, 'i-2');
  run.fail();
  expect(textOf(run.notice())).toMatch(/See warm\.\n.*restart failed on 1 .*: i-2$/m);
});

test.each([
  ['the run', { steps: [http('warm', { on_failure: 'skip' })], finally: [http('tidy')] }],
  [
    'a round',
    {
      steps: [http('warm', { on_failure: 'skip' }), { ...each(call), items: ['a'], finally: [http('tidy')] }],
    },
  ],
])('a failed clean-up of %s does not hide a failure that the run went past', (_, definition) => {
  const run = begin(definition, {
    others: { child: { steps: [{ name: 'a', type: 'set', vars: { a: 1 } }] } },
  });
  run.fail();
  run.fail();
  expect(textOf(endNotice(run.world.family(run.id), run.context))).toMatch(
    /See warm\.\n.*Clean-up failed at tidy/,
  );
});

test.each([
  ['a skipped item', true],
  ['no skipped item', false],
])('a loop whose clean-up failed tells the truth about %s', (_, isSkipped) => {
  const run = begin({ steps: [{ ...each(http('work')), items: ['a', 'b'], finally: [http('tidy')] }] });
  if (isSkipped) {
    run.fail();
    run.act('skip_item');
  } else run.succeed();
  run.fail();
  run.succeed();
  run.succeed();
  const end = textOf(endNotice(run.world.family(run.id), run.context));
  expect(end).toMatch(/Completed.*Clean-up failed at tidy/s);
  expect(end.includes('See each.')).toBe(isSkipped);
  expect(textOf(run.card()).includes('skipped a failure')).toBe(isSkipped);
});

test.each([
  [['ann@example.com'], 1],
  [['ann@example.com', 'bo@example.com'], 2],
])('an approval by %j that its starter leaves short of %d calls on the starter', (members, quorum) => {
  const run = begin({ steps: [gate({ approvers: { members }, quorum, allow_self: false })] });
  expect(textOf(run.notice())).toMatch(/@ann@example.com started this run.*\n.*have someone else start it/);
  expect(textOf(run.card())).not.toMatch(/Who can approve: $/m);
});

const audience = { locale: 'en', publicUrl: 'https://example.com' } as const;
const tidied = { ...each(http('work')), items: ['a', 'b', 'c'], finally: [http('tidy')] };

test('a failed clean-up of a round names its items, whatever later rounds did', () => {
  const run = begin({ steps: [tidied] });
  for (const isTidy of [false, false, true]) {
    run.succeed();
    if (isTidy) run.succeed();
    else run.fail();
  }
  const family = run.world.family(run.id);
  const said = 'Clean-up failed at tidy (2 items: a, b).';
  for (const card of [run.card(), endNotice(family, run.context)]) expect(textOf(card)).toContain(said);
  const page = runViewJson({ family, may: [] }, audience);
  expect(page).toMatchObject({ failed_cleanup: ['tidy'], alarms: [expect.stringContaining(said)] });
});

test.each([
  ['the run', [tidied], [gate()]],
  ['a runbook that it called', [call], [tidied]],
])('a paused run is listed with its item, and with the failed clean-up of %s', (_, steps, called) => {
  const run = begin({ steps }, { others: { child: { steps: called } } });
  run.succeed();
  run.fail();
  run.fail();
  const family = run.world.family(run.id);
  const visit = { view: run.context, caller: { project: family.run.header.project } } as Visit;
  const listed = { ...run.card(), blocks: entryOf(visit, family, []) };
  for (const card of [run.card(), listed]) {
    expect(textOf(card)).toContain('item 2 of 3: b');
    expect(textOf(card).match(/Clean-up failed at tidy \(item: a\)/g)).toHaveLength(1);
  }
});

test('a cancelled loop still says which item it had reached', () => {
  const run = begin({ steps: [tidied] });
  run.succeed();
  run.succeed();
  run.fail();
  run.act('cancel');
  run.succeed();
  expect(textOf(run.card())).toMatch(/Cancelled.*each · item 2 of 3: b/s);
  const { steps } = runJson(run.world.family(run.id), audience);
  expect(steps[0]).toMatchObject({ round: 1, rounds: 3, item: 'b' });
});

test.each([
  ['completed', false],
  ['was cancelled', true],
])('the failed clean-up of a callee that %s stays on the card of its caller', (_, isCancelled) => {
  const run = begin({ steps: [call] }, { others: { child: { steps: [{ ...tidied, items: ['a'] }] } } });
  if (isCancelled) {
    run.fail();
    run.act('cancel');
  } else run.succeed();
  run.fail();
  for (const card of [run.card(), endNotice(run.world.family(run.id), run.context)])
    expect(textOf(card)).toContain('Clean-up failed at child/tidy (item: a).');
});

test('and names the item that it was called for, without speaking of a skip', () => {
  const child = { steps: [http('work')], finally: [http('tidy')] };
  const run = begin({ steps: [{ ...each(call), items: ['a'] }] }, { others: { child } });
  run.succeed();
  run.fail();
  expect(textOf(run.card())).toMatch(/Completed.*Clean-up failed at child\/tidy \(item: a\)/s);
  expect(textOf(run.card())).not.toMatch(/skipped|went on without/);
  expect(run.world.family(run.id).run.blemished).toBe(true);
});
