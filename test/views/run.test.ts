import { describe, expect, test } from 'vitest';
import { CARD_LIMITS } from '../../src/views/card.ts';
import { lengthOf } from '../../src/views/fit.ts';
import { runCard } from '../../src/views/run/card.ts';
import { endNotice, messageNotice } from '../../src/views/run/notices.ts';
import { timelineMarkdown } from '../../src/views/timeline/index.ts';
import { begin, command, gate, http } from './begin.ts';
import { buttonsOf, labelsOf, pressOf, textOf } from './reading.ts';

describe('the card', () => {
  test.each(['trigger', 'program'])('says so when a %s started the run', (kind) => {
    const run = begin({ steps: [http('a')] }, { startedBy: { kind, id: 'down' } });
    expect(textOf(run.card())).toContain(`Started by ${kind} down ·`);
  });

  test('says what runs, for whom, with what, and how far it is', () => {
    const run = begin(
      { inputs: { host: { type: 'string' } }, steps: [http('a'), http('b'), http('c')] },
      { inputs: { host: 'db1' } },
    );
    run.succeed();
    expect(textOf(run.card()).split('\n')).toEqual([
      'main · #1',
      '▶️ Running · Live · step 2 of 3',
      'host: db1',
      '✅ a',
      '▶️ b · GET https://example.com/b',
      '▫️ c',
      'Started by ann@example.com · 00:00 · Web page',
    ]);
    expect(pressOf(run.card(), 'Cancel run')).toEqual({
      do: 'act',
      action: 'cancel',
      run: run.id,
      abandon: false,
    });
    expect(buttonsOf(run.card()).at(-1)).toHaveProperty('confirm.title', 'Cancel run #1?');
  });

  test('a test is marked wherever it shows, with what it would have sent', () => {
    const run = begin({ steps: [command('restart')] }, { mode: 'test' });
    run.world.answer(run.world.tasks()[0], { kind: 'rehearsed' });
    expect(textOf(run.card())).toContain('Not sent, as this is a test:\nrestart · i-1 · via prod · uptime');
    const family = run.world.family(run.id);
    for (const card of [
      run.card(),
      endNotice(family, run.context),
      messageNotice(family, 'Hi', run.context),
    ]) {
      expect(card.summary).toMatch(/^\[TEST\]/);
      expect(textOf(card)).toContain('[TEST]');
    }
  });

  test('a 100-step run in Japanese is short, and shows the step that failed', () => {
    const steps = Array.from({ length: 100 }, (_, n) => http(`${'s'.repeat(55)}_${n}`));
    const run = begin({ name: '再'.repeat(255), steps }, { locale: 'ja' });
    for (let n = 0; n < 56; n += 1) run.succeed();
    run.fail();
    expect(textOf(run.card())).toMatch(/ステップ 57\/100[\s\S]*❌ s+_56/);
    expect(run.card().blocks.reduce((sum, block) => sum + lengthOf(block), 0)).toBeLessThan(
      CARD_LIMITS.characters / 4,
    );
  });

  test('shows the item of a loop, and where each branch is', () => {
    const branches = ['east', 'west'].map((name) => ({ name, steps: [http(`${name}1`), http(`${name}2`)] }));
    const loop = { name: 'each', type: 'for_each', items: ['x', 'y'], steps: [http('inner')] };
    const run = begin({ steps: [loop, { name: 'both', type: 'parallel', branches }] });
    run.succeed();
    expect(textOf(run.card())).toContain('each · item 2 of 2: y');
    run.succeed();
    run.succeed();
    expect(textOf(run.card())).toMatch(/east: ▶️ east2.*\n.*west: ▶️ west1/);
  });

  test("a child's approval is on its parent's card; a cancel stops the parent", () => {
    const others = { child: { steps: [gate(), http('inside')] } };
    const run = begin(
      { steps: [{ name: 'sub', type: 'call', runbook: 'child' }, http('after')] },
      { others },
    );
    const childId = run.world.runs()[1].header.id;
    expect(textOf(run.card())).toMatch(/Awaiting approval[\s\S]*↳ child · #2/);
    expect(pressOf(run.card(), 'Approve')).toEqual({
      do: 'act',
      action: 'approve',
      run: childId,
      step: 'gate',
      attempt: 1,
    });
    expect(pressOf(run.notice(), 'Cancel run')).toHaveProperty('run', run.id);
    expect(textOf(run.notice())).toMatch(/What runs next\n• inside.*\nThen, back in main\n• after/);
  });

  test('a request from a runbook that a loop calls names the items that are still to come', () => {
    const steps = [{ name: 'sub', type: 'call', runbook: 'child' }];
    const loop = { name: 'each', type: 'for_each', items: ['i-7', 'i-8', 'i-9'], steps };
    const child = { steps: [gate()] };
    const run = begin({ steps: [loop, http('after')] }, { others: { child } });
    for (const left of ['• each · .*2 more items: i-8, i-9\n', '• each · .*1 more item: i-9\n', '']) {
      expect(textOf(run.notice())).toMatch(new RegExp(`back in main\n${left}• after`));
      run.act('approve', {}, run.world.runs().at(-1)?.header.id);
    }
  });

  test('after a cancel in a loop, shows where it stopped and that the round was cleaned up', () => {
    const steps = [http('drain'), command('restart', { instance: '{item}' })];
    const loop = { name: 'each', type: 'for_each', items: ['i-7', 'i-8'], steps, finally: [http('undrain')] };
    const run = begin({ steps: [loop, http('after')] });
    run.succeed();
    run.act('cancel');
    run.world.answer(run.world.tasks()[0], { kind: 'stopped', mayBeRunning: true });
    run.succeed();
    expect(textOf(run.card())).toMatch(
      /⏹️ each · item 1 of 2: i-7\s+✅ drain\s+⏹️ restart · i-7\s+✅ undrain\n⏭️ after/,
    );
  });

  test('names the alert that started the run, as does a request', () => {
    const alert = { name: 'DiskFull', severity: 'critical', annotations: { summary: '93% full' } };
    const run = begin({ steps: [gate()] }, { trigger: { type: 'alert', alert } });
    for (const card of [run.card(), run.notice()])
      expect(textOf(card)).toContain('🔔 DiskFull · critical · 93% full');
  });

  test('names the lock that it is queued for', () => {
    const run = begin({ lock: { key: 'db', on_conflict: 'queue' }, steps: [http('a')] });
    const second = run.world.start({ runbook: 'main' });
    expect(textOf(runCard(run.world.family(second), run.context))).toContain(
      'Another run holds the lock db.',
    );
  });

  test('after a cancel, says what may still be running and which clean-up failed', () => {
    const run = begin({ steps: [command('restart')], finally: [http('undrain')] });
    run.act('cancel');
    expect(labelsOf(run.card())).toEqual(['Logs']);
    run.world.answer(run.world.tasks()[0], { kind: 'stopped', mayBeRunning: true });
    expect(pressOf(run.card(), 'Abandon clean-up')).toHaveProperty('abandon', true);
    run.fail();
    expect(textOf(run.card())).toMatch(
      /ann@example.com cancelled.*\n.*restart may still be running.*\n.*Clean-up failed at undrain/,
    );
    expect(run.card().tone).toBe('danger');
  });
});

describe('the buttons', () => {
  const deciding = ['Approve', 'Reject', 'Reject with a comment'];
  const loop = (more = {}) => ({ name: 'each', type: 'for_each', items: ['x'], steps: [http('a')], ...more });

  test.each([
    ['an approval', gate(), [...deciding, 'Skip']],
    ['an approval with a quorum', gate({ quorum: 2 }), deciding],
    ['a task', { name: 'q', type: 'ask', message: 'Do it' }, ['Done', 'Skip']],
    [
      'a question',
      { name: 'q', type: 'ask', message: '?', fields: { n: { type: 'number' } } },
      ['Answer', 'Skip'],
    ],
    ['a failure', http('a'), ['Retry', 'Skip']],
    ['a failure that may not be skipped', http('a', { skippable: false }), ['Retry']],
    ['a failure in a loop', loop(), ['Retry', 'Skip', 'Skip this item']],
    ['a failure in a loop that may not be skipped', loop({ skippable: false }), ['Retry', 'Skip']],
  ])('of %s', (_, step, expected) => {
    const run = begin({ steps: [step] });
    if (run.world.tasks().length > 0) run.fail();
    expect(labelsOf(run.card())).toEqual([...expected, 'Logs', 'Cancel run']);
  });

  test('a rejected approval can be requested again', () => {
    const run = begin({ steps: [gate()] });
    run.act('reject');
    expect(pressOf(run.card(), 'Request approval again')).toHaveProperty('action', 'retry');
  });

  test('there is no Retry after ten starts, and the notice says why', () => {
    const run = begin({ steps: [http('a')] });
    for (let n = 0; n < 9; n += 1) {
      run.fail();
      run.act('retry');
    }
    run.fail();
    expect(labelsOf(run.notice())).toEqual(['Skip', 'Logs', 'Cancel run']);
    expect(textOf(run.notice())).toContain('has started 10 times');
  });
});

describe('a request for approval', () => {
  test('pings those named, and shows the quorum, the expiry and what will run', () => {
    const approvers = { roles: ['admin'], members: ['bo@example.com'] };
    const steps = [command('restart', { instance: '{item}', run: 'restart {item}' })];
    const run = begin({
      inputs: { hosts: { type: 'list', default: ['i-1', 'i-2'] } },
      steps: [
        gate({ approvers, quorum: 2, expires_after: '15m', message: 'Restart?' }),
        { name: 'each', type: 'for_each', items: '{{ inputs.hosts }}', steps },
      ],
    });
    run.act('approve', { comment: 'fine' });
    const text = textOf(run.notice());
    expect(text).toContain(
      'Restart?\nWho can approve: an admin or @bo@example.com\n1 of 2 approvals so far.',
    );
    expect(text).toContain('by 00:15, it counts as rejected.\n✅ ann@example.com approved. “fine”');
    expect(text).toContain(
      'each · for_each · i-1, i-2 · shown for the first item\n↳ restart · command · i-1 · via prod\nrestart i-1',
    );
  });

  test('does not fill in a variable that will be overwritten first', () => {
    const set = (name, env) => ({ name, type: 'set', vars: { env } });
    const run = begin({
      steps: [
        set('a', 'dev'),
        gate(),
        set('b', 'prod'),
        http('go', { url: 'https://{{ ctx.env }}.example.com' }),
      ],
    });
    expect(textOf(run.notice())).toContain('https://{{ ctx.env }}.example.com');
  });
});

test.each([
  [undefined, 'Started by @ann'],
  [{ roles: ['admin'] }, 'Started by ann'],
])('a question pings the starter only if it names nobody else: %j', (who, expected) => {
  const run = begin({ steps: [{ name: 'q', type: 'ask', message: 'Do it', who }] });
  expect(textOf(run.notice())).toContain(expected);
});

describe('a failure', () => {
  test('says that a retry spares the instances that worked, and that a cancel cleans up', () => {
    const fleet = command('restart', { instance: undefined, targets: { ids: ['i-1', 'i-2'] } });
    const run = begin({ steps: [fleet], finally: [http('undrain')] });
    run.fail();
    expect(textOf(run.notice())).toMatch(/only on the instances where[\s\S]*runs the clean-up/);
  });

  test('of a parallel step says that a retry spares what completed', () => {
    const branches = ['east', 'west'].map((name) => ({ name, steps: [http(`${name}1`)] }));
    const run = begin({ steps: [{ name: 'both', type: 'parallel', branches }] });
    run.succeed();
    run.fail();
    expect(textOf(run.notice())).toContain('only what did not complete in each branch');
  });

  test('that is a rejection says that Skip overrides it', () => {
    const run = begin({ steps: [gate()] });
    run.act('reject');
    expect(textOf(run.notice())).toContain('Skip goes on without approval');
  });

  test('shows the host, the attempt, the last line of long output, and what each button does', () => {
    const run = begin({ steps: [command('restart')] });
    run.fail();
    run.act('retry');
    run.fail({ stdout: `${'noise\n'.repeat(2000)}disk full\n`, stderr: 'warning\n'.repeat(2000) });
    expect(textOf(run.notice())).toMatch(
      /i-1 · via prod · attempt 2\nIt broke.\n[\s\S]*disk full\n[\s\S]*Retry runs this step again/,
    );
  });

  test('after a retry notifies whoever retried, who may have taken over from the starter', () => {
    const run = begin({ steps: [command('restart')] });
    run.fail();
    run.act('retry');
    run.fail();
    expect(textOf(run.notice()).match(/@\w+@/g)).toEqual(['@ann@']);
    run.act('retry', { actor: { kind: 'person', id: 'bob@example.com' } });
    run.fail();
    expect(textOf(run.notice())).toMatch(/Last retried by @bob@example.com\nStarted by @ann@/);
  });

  test('in a fleet shows the output of a host that failed', () => {
    const run = begin({ steps: [command('restart')] });
    run.fail({
      results: [
        { instance: 'i-1', status: 'completed', stdout: 'ok' },
        { instance: 'i-2', status: 'failed', stderr: 'no' },
      ],
    });
    expect(textOf(run.notice())).toContain('[i-2]\nno');
  });

  test('with an unknown outcome warns that a retry could do it twice', () => {
    const run = begin({ steps: [http('charge', { method: 'POST' })] });
    run.world.crash(run.world.tasks()[0]);
    expect(run.notice().summary).toMatch(/^Outcome unknown: charge/);
    expect(textOf(run.notice())).toContain('a retry could do it twice');
    expect(textOf(run.card())).toContain('charge may have taken effect');
  });
});

test.each([
  ['schedule', 'schedule'],
  ['alert', 'alert'],
  ['incident_channel', 'incident policy'],
] as const)(
  'a run that a trigger of type %s started says so, on its card and in its timeline',
  (type, kind) => {
    const { world, id, context } = begin({ steps: [gate()] });
    const family = world.family(id);
    const origin = { startedBy: { kind: 'trigger', id: 'db', type }, surface: 'trigger' } as const;
    const run = { ...family.run, header: { ...family.run.header, ...origin } };
    expect(textOf(runCard({ ...family, run }, context))).toContain(`Started by ${kind} db`);
    expect(timelineMarkdown({ ...family, run, lines: [], omitted: 0 }, context)).toContain(
      `by ${kind} \`db\`\n`,
    );
  },
);
