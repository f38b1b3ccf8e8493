import { expect, test } from 'vitest';
import { admin, GET, lead, POST, REBOOT, start, times, worker } from './support.ts';

const over = (items: unknown, steps: string, fields = '') =>
  start(`
    - { name: list, type: set, vars: { items: ${JSON.stringify(items)} } }
    - { name: loop, type: for_each, items: "{{ ctx.items }}", steps: [${steps}], ${fields} }`);
const TWO = `{ name: a, ${GET} }, { name: b, ${GET} }`;

test('each round sees its item and index, and leaves only what is collected', () => {
  const run = over(
    ['x', 'y'],
    `{ name: s, type: set, vars: { label: "{index}:{item}:{{ ctx.label | default('new') }}" } }, { name: a, ${GET} }`,
    'collect: "[ctx.label, steps.a.body]"',
  );
  run.finish({ body: 1 });
  expect(run.step('loop').output).toEqual({
    count: 2,
    results: [
      ['0:x:new', 1],
      ['1:y:new', 1],
    ],
  });
  expect([Object.keys(run.state.ctx), run.step('a').output]).toEqual([['items'], undefined]);
});

test('items may be objects, or none, but must be a list', () => {
  const NOTE = '{ name: a, type: notify, message: "{{ item.id }}" }';
  expect(over([{ id: 7 }], NOTE).changes('notified')[0].message).toBe('7');
  expect(over([], NOTE).step('loop').output).toEqual({ count: 0, results: [] });
  expect(over('a,b', NOTE).error('loop')).toMatch(/must be a list, but is a,b/);
});

test.each([
  [100, `{ name: a, type: assert, that: true }`, ''],
  [50, `{ name: a, type: assert, that: true, retries: 3 }`, ''],
  [3, `{ name: a, type: assert, that: true }`, 'max_items: 3'],
  [12, `{ name: a, ${GET}, if: false, until: true, max_wait: 2h }`, ''],
])('a list of more than %i fails before the first round', (limit, steps, fields) => {
  expect(over(times(limit, String), steps, fields).status).toBe('completed');
  const run = over(times(limit + 1, String), steps, fields);
  expect(run.error('loop')).toContain(`${limit + 1} items; this loop takes at most ${limit}`);
  expect(run.step('a').starts).toBe(0);
});

test.each([
  [23, 'completed', 'completed'],
  [24, 'failed', 'pending'],
])('loops over one list of %i have time for it together, or the first fails', (count, slow, quick) => {
  const loop = `type: for_each, items: "{{ ctx.items }}"`;
  const run = start(`
    - { name: list, type: set, vars: { items: ${JSON.stringify(times(count, String))} } }
    - { name: slow, ${loop}, steps: [{ name: a, ${GET}, if: false, until: true, max_wait: 1h }] }
    - { name: quick, ${loop}, steps: [{ name: b, ${GET}, if: false, timeout: 10, retries: 3, retry_delay: 0 }] }`);
  expect([run.step('slow').status, run.step('quick').status]).toEqual([slow, quick]);
});

test.each([
  ['retry', ['a', 'a', 'b', 'a', 'b'], [1, 1]],
  ['skip', ['a', 'b', 'a', 'b'], [null, 1]],
  ['skip_item', ['a', 'a', 'b'], [null, 1]],
] as const)('a failure pauses at its item, and %s goes on from there', (action, sent, results) => {
  const run = over(['x', 'y'], TWO, 'collect: steps.a.body');
  run.fail();
  run.act(action, worker);
  run.finish({ body: 1 });
  expect([run.sent, run.step('loop').output?.results]).toEqual([sent, results]);
});

test('a button of an earlier round does nothing to a later one', () => {
  const run = over(['x', 'y'], `{ name: a, ${GET} }`);
  run.fail();
  const press = { step: 'a', attempt: run.state.wait?.attempt };
  run.act('skip', worker, press);
  run.fail();
  expect(run.refused('skip', lead, press)).toMatch(/worker@example.com has already skipped a/);
});

test('skipping an item cannot get round a step that may not be skipped', () => {
  const run = over(['x'], `{ name: a, ${GET} }, { name: b, ${GET}, skippable: false }`);
  run.fail();
  expect(run.refused('skip_item', admin)).toMatch(/b can't be skipped/);
});

test("an inner failure pauses at its item, whatever the loop's own on_failure says", () => {
  const run = over(['x', 'y'], TWO, 'on_failure: { goto: loop }');
  run.fail();
  expect([run.status, run.sent, run.state.wait?.step]).toEqual(['paused', ['a'], 'a']);
  expect(over('no list', TWO, 'on_failure: skip').status).toBe('completed');
});

test('after collect has failed, a retry goes on with the next item and repeats none', () => {
  const run = over(['x', 'y', 'z'], `{ name: a, ${POST} }`, 'collect: steps.a.body');
  run.ok({ body: 1 });
  run.ok();
  expect(run.error('loop')).toMatch(/item y are done, but collect failed.*steps\.a\.body/);
  run.act('retry');
  run.ok();
  run.act('retry');
  expect([run.status, run.sent]).toEqual(['completed', ['a', 'a', 'a']]);
  expect(run.step('loop').output).toEqual({ count: 3, results: [1, null, null] });
});

test('after collect has failed, a goto repeats only rounds that change nothing', () => {
  const [changing, reading] = [POST, GET].map((fields) => {
    const run = over(
      ['x', 'y'],
      `{ name: a, ${fields} }`,
      'collect: steps.a.body, on_failure: { goto: loop }',
    );
    run.finish();
    return [run.status, run.sent.length];
  });
  expect(changing).toEqual(['paused', 1]);
  expect(reading).toEqual(['paused', 10]);
});

test('after collect has failed, skipping the loop cannot get round a step that may not be skipped', () => {
  const run = over(['x', 'y'], `{ name: a, ${POST}, skippable: false }`, 'collect: steps.a.body');
  run.ok();
  expect(run.refused('skip', admin)).toMatch(/a can't be skipped/);
  run.act('retry');
  run.ok();
  run.act('skip');
  expect([run.status, run.sent]).toEqual(['completed', ['a', 'a']]);
});

test('in a condition and in collect, {item} is plain text', () => {
  const run = over(
    ['{x'],
    `{ name: a, type: notify, message: hi, if: "'{item}' != item" }`,
    `collect: "'{index}'"`,
  );
  expect([run.step('a').status, run.step('loop').output?.results]).toEqual(['completed', ['{index}']]);
});

test('in clean-up, every item gets its turn though collect fails', () => {
  const run = start(`
    steps: [{ name: first, type: wait, duration: 0 }]
    finally: [{ name: loop, type: for_each, items: [1, 2], collect: steps.a.body, steps: [{ name: a, ${POST} }] }]`);
  run.finish();
  expect([run.sent, run.state.failedCleanup]).toEqual([['a', 'a'], [{ step: 'loop', items: [] }]]);
});

const SHELL = 'type: command, connection: prod, instance: i-0123456789abcdef0';

test.each([
  [`${SHELL}, run: "echo {item}"`, 'aZ9_-./:=+@,', 'a b', /only letters, digits/],
  [`${REBOOT}, params: { DBInstanceIdentifier: "{item}" }`, 'a b', 'a}', /has a brace/],
  ['type: notify, message: "{item}"', '$(id)', '{a', /has a brace/],
  [`${GET}, query: { q: "{item}" }`, '{a}', 'a\nb', /line break/],
])('%s refuses an item that would not stay text', (fields, good, bad, complaint) => {
  expect(over([good], `{ name: a, ${fields} }`).error('a')).toBeUndefined();
  const run = over([bad], `{ name: a, ${fields} }`);
  expect([run.error('a'), run.sent]).toEqual([expect.stringMatching(complaint), []]);
});

test("any item may go through env, and a script's own ${item} is no placeholder", () => {
  const run = over(
    ["it's $(id)"],
    `{ name: a, ${SHELL}, run: "echo \${item}", env: { item: "{{ item }}" } }`,
  );
  expect(run.sent).toEqual(['a']);
});

test.each(['skip', 'skip_item'] as const)(
  '%s is allowed once the unskippable steps of that item are done',
  (action) => {
    const run = over(['x', 'y'], `{ name: a, ${GET}, skippable: false }, { name: b, ${GET} }`);
    run.ok();
    run.fail();
    run.act(action);
    run.finish();
    expect([run.status, run.sent]).toEqual(['completed', ['a', 'b', 'a', 'b']]);
  },
);
