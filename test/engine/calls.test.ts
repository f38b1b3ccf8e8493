import { expect, test } from 'vitest';
import { actOf, english, GET, POST, start, times, worker } from './support.ts';

const calling = (slug: string, fields = '') => `[{ name: sub, type: call, runbook: ${slug}, ${fields} }]`;
const NOTHING = '[{ name: a, type: wait, duration: 0 }]';

test("a call maps inputs, and outputs the child's variables under the reserved execution_mode", () => {
  const sub = `
    inputs: { n: { type: number } }
    steps: [{ name: s, type: set, vars: { twice: "{{ inputs.n * 2 }}", execution_mode: mine } }]`;
  const run = start(calling('sub', 'inputs: { n: "{{ 20 + 1 }}" }'), { callees: { sub } });
  expect(run.step('sub').output).toEqual({ twice: 42, execution_mode: 'sync' });
  expect(start(calling('sub'), { callees: { sub } }).error('sub')).toMatch(/\bn\b/);
});

test("a child waits for people in its parent's thread, for an hour by default", () => {
  const run = start(calling('sub'), { callees: { sub: '[{ name: gate, type: approval }]' } });
  expect([run.status, run.step('sub').status]).toEqual(['running', 'waiting_child']);
  expect(run.world.runs()[1]?.header.thread.id).toBe(run.id);
  expect(run.world.nextDeadline()).toBe(run.world.now() + 3_600_000);
  run.act('approve');
  expect(run.status).toBe('completed');
});

test("an asynchronous child's fate does not touch the parent", () => {
  const run = start(calling('sub', 'mode: async'), {
    callees: { sub: '[{ name: a, type: assert, that: false }]' },
  });
  expect([run.status, run.step('sub').output]).toEqual(['completed', { execution_mode: 'async' }]);
});

test('a callee must be active at the call, and pinned at the start', () => {
  let isActive = false;
  const run = start(calling('sub'), { callees: { sub: NOTHING }, isActive: () => isActive });
  expect(run.error('sub')).toMatch(/sub is not active/);
  isActive = true;
  run.act('retry');
  expect(run.status).toBe('completed');
  expect(start(calling('constructor')).error('sub')).toMatch(/no runbook constructor/);
});

test('an input that a callee refuses is named once', () => {
  const run = start('[{ name: sub, type: call, runbook: sub, inputs: { n: many } }]', {
    callees: { sub: '{ inputs: { n: { type: number } } }' },
  });
  expect(run.error('sub')?.match(/Input "n"/g)).toHaveLength(1);
});

const errorsOf = (run) =>
  run.world.runs().flatMap(({ steps }) => [...steps.values()].flatMap(({ error }) => english(error) ?? []));

test('calls go three levels deep, and never round in a circle', () => {
  const chain = { a: calling('b'), b: calling('c'), d: NOTHING };
  expect(start(calling('a'), { callees: { ...chain, c: NOTHING } }).status).toBe('completed');
  expect(errorsOf(start(calling('a'), { callees: { ...chain, c: calling('d') } }))).toEqual([
    expect.stringContaining('4 levels deep (main → a → b → c → d), and the limit is 3'),
  ]);
  expect(errorsOf(start(calling('a'), { callees: { a: calling('main') } }))).toEqual([
    expect.stringContaining('main → a → main'),
  ]);
});

const branches = (count: number) =>
  `[{ name: p, type: parallel, branches: [${times(count, (i) => `{ name: b${i}, steps: [{ name: w${i}, type: wait, duration: 0 }] }`)}] }]`;
const inRow = (count: number, last = '') =>
  `[${times(count, (i) => `{ name: c${i}, type: call, runbook: sub }`)}, ${last}]`;
const inLoop = (count: number) =>
  `[{ name: loop, type: for_each, items: [${times(count, String)}], steps: ${calling('sub')} }]`;
const startQuickly = (yaml: string, sub: string) => start(yaml, { callees: { sub }, observe: undefined });

test.each([inRow, inLoop])('one run may call 50 others', (shape) => {
  expect(startQuickly(shape(50), NOTHING).status).toBe('completed');
  expect(errorsOf(startQuickly(shape(51), NOTHING))).toEqual([
    expect.stringContaining('51 called runs under one run; the limit is 50'),
  ]);
});

test('one run may have 200 children, branches included', () => {
  expect(startQuickly(inRow(20), branches(9)).status).toBe('completed');
  const run = startQuickly(inRow(20, branches(1).slice(1, -1)), branches(9));
  expect(run.error('p')).toContain('201 child runs under one run; the limit is 200');
});

test('a loop that would pass 200 children fails before its first round', () => {
  expect(startQuickly(inLoop(20), branches(9)).status).toBe('completed');
  const run = startQuickly(inLoop(21), branches(9));
  expect([run.error('loop'), run.world.runs().length]).toEqual([
    expect.stringContaining('210 child runs'),
    1,
  ]);
});

test.each([
  ['type: for_each, items: [1, 2, 3, 4]', 10, 11, '55 called runs'],
  ['type: retry_loop, until: "true"', 25, 26, '52 called runs'],
])(
  "a loop counts the calls that its callee's own loop is sure to make (%s)",
  (loop, fits, tooMany, words) => {
    const callees = { sub: `[{ name: own, ${loop}, steps: ${calling('leaf')} }]`, leaf: NOTHING };
    expect(start(inLoop(fits), { callees, observe: undefined }).status).toBe('completed');
    const run = start(inLoop(tooMany), { callees, observe: undefined });
    expect([run.error('loop'), run.world.runs().length]).toEqual([expect.stringContaining(words), 1]);
  },
);

test('a loop counts the branches that were started before it, in other runs too', () => {
  const twice = `[{ name: one, type: call, runbook: half }, { name: two, type: call, runbook: half }]`;
  const run = start(twice, { callees: { half: inLoop(10), sub: branches(9) }, observe: undefined });
  expect([errorsOf(run), run.world.runs().length]).toEqual([
    [expect.stringContaining('202 child runs')],
    103,
  ]);
});

test('an unknown outcome is not forgotten when the run between it and a caller is cancelled', () => {
  const run = start('[{ name: c, type: call, runbook: sub, on_failure: { goto: c } }]', {
    callees: { sub: '[{ name: c, type: call, runbook: leaf }]', leaf: `[{ name: a, ${POST} }]` },
  });
  run.crash();
  run.world.submit(run.state.children[0]!.id, actOf('cancel', worker));
  expect([run.status, run.step('c').cause, run.sent]).toEqual(['paused', 'unknown', ['a']]);
});

test.each([
  ['a callee', '{ name: c, type: call, runbook: leaf }'],
  ['a branch', `{ name: p, type: parallel, branches: [{ name: x, steps: [{ name: a, ${POST} }] }] }`],
])('no caller repeats a run that was abandoned before %s of it had stopped', (_, step) => {
  const run = start(calling('sub', 'on_failure: { goto: sub }'), {
    callees: { sub: `[${step}]`, leaf: `[{ name: a, ${POST} }]` },
  });
  for (const abandon of [false, true])
    run.world.submit(run.state.children[0]!.id, actOf('cancel', worker, { abandon }));
  expect([run.status, run.step('sub').cause, run.sent]).toEqual(['paused', 'unknown', ['a']]);
});

test("whoever may retry a call is warned of its callee's unknown outcome", () => {
  const run = start(calling('sub'), { callees: { sub: `[{ name: a, ${POST} }]` } });
  run.crash();
  run.cancelChild();
  expect([run.status, run.step('sub').aftermath]).toEqual(['paused', 'may_have_taken_effect']);
});

const GUARDED = `[{ name: a, ${GET} }, { name: check, ${GET}, skippable: false }, { name: b, ${GET} }]`;

test.each([
  ['before', 0, /check can't be skipped/],
  ['at', 1, /check can't be skipped/],
  ['after', 2, /not refused/],
])(
  'a call whose callee was cancelled %s an unskippable step is skipped only if that is done',
  (_, done, verdict) => {
    for (const callees of [{ sub: GUARDED }, { sub: calling('leaf'), leaf: GUARDED }] as Record<
      string,
      string
    >[]) {
      const run = start(calling('sub'), { callees });
      times(done, () => run.ok());
      run.fail();
      run.world.submit(run.state.children[0]!.id, actOf('cancel', worker));
      expect(run.refused('skip', worker)).toMatch(verdict);
    }
  },
);

test("neither an inactive callee nor a skipped item gets round a callee's unskippable step", () => {
  const callees = { sub: GUARDED };
  const inactive = start(calling('sub'), { callees, isActive: () => false });
  expect(inactive.refused('skip', worker)).toMatch(/check can't be skipped/);
  const run = start(
    `[{ name: loop, type: for_each, items: [1], steps: [{ name: a, ${GET} }, { name: sub, type: call, runbook: sub }] }]`,
    { callees },
  );
  run.fail();
  expect(run.refused('skip_item', worker)).toMatch(/check can't be skipped/);
});

test.each([
  ['[1]', /not refused/],
  ['[1, 2]', /check can't be skipped/],
])(
  'a call that was cancelled in a loop over %s is skipped only if no item still needs its unskippable step',
  (items, verdict) => {
    const sub = `[{ name: loop, type: for_each, items: ${items}, steps: ${GUARDED} }]`;
    const run = start(calling('sub'), { callees: { sub } });
    times(2, () => run.ok());
    run.fail();
    run.cancelChild();
    expect(run.refused('skip', worker)).toMatch(verdict);
  },
);

test('a call whose callee completed may be skipped though its variables are too large to keep', () => {
  const sets = times(
    2,
    (index) => `{ name: s${index}, type: set, vars: { v${index}: "{{ 'x' * 1100000 }}" }, skippable: false }`,
  );
  const run = start(calling('sub'), { callees: { sub: `[${sets}]` }, observe: undefined });
  run.act('skip');
  expect(run.status).toBe('completed');
});

test("a call's inputs share one budget, so many large ones fail the step before they fill the memory", () => {
  const names = times(20, (index) => `v${index}`);
  const sub = `{ inputs: { ${names.map((name) => `${name}: { type: string }`)} }, steps: ${NOTHING} }`;
  const inputs = names.map((name) => `${name}: "{{ 'x' * 1000000 }}"`);
  const run = start(calling('sub', `inputs: { ${inputs} }`), { callees: { sub }, observe: undefined });
  expect(run.status).toBe('paused');
  expect(run.error('sub')).toContain('8,388,608');
});
