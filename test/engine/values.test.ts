import { expect, test } from 'vitest';
import { GET, start, times } from './support.ts';

test('set evaluates in order, keeps types and overwrites', () => {
  const run = start(`
    - { name: first, type: set, vars: { n: 0 } }
    - { name: a, type: set, vars: { n: "{{ 1 }}", m: "{{ ctx.n + 1 }}" } }
    - { name: b, type: set, vars: { n: "{{ run.number }} {{ run.mode }} {{ trigger.type }}" } }`);
  expect(run.state.ctx).toEqual({ n: '1 live manual', m: 2 });
});

test('an undefined name fails the step, is named, and no variable is stored', () => {
  const run = start(
    `[{ name: a, ${GET} }, { name: b, type: set, vars: { x: 1, y: "{{ steps.a.body.nope }}" } }]`,
  );
  run.ok({ body: {} });
  expect([run.error('b'), run.state.ctx]).toEqual([expect.stringContaining('steps.a.body.nope'), {}]);
});

test('a value is never evaluated twice', () => {
  const run = start(`
    - { name: a, ${GET} }
    - { name: b, type: set, vars: { x: "{{ steps.a.body }}" } }
    - { name: c, type: notify, message: "{{ ctx.x }}!" }`);
  run.ok({ body: '{{ 7 * 7 }}' });
  expect(run.step('c').output).toEqual({ message: '{{ 7 * 7 }}!' });
});

test.each([
  "steps['a'].body",
  'steps[inputs.which].body',
  "steps.get('a').body",
  '(steps.values() | list)[0].body',
])('a step can be read as %s', (expression) => {
  const run = start(`
    inputs: { which: { default: a } }
    steps: [{ name: a, ${GET} }, { name: b, type: set, vars: { x: "{{ ${expression} }}" } }]`);
  run.ok({ body: 5 });
  expect(run.state.ctx).toEqual({ x: 5 });
});

test.each(['constructor', '__proto__', 'toString'])('a step may be named %s', (name) => {
  const run = start(`
    - { name: p, type: parallel, branches: [{ name: x, steps: [{ name: ${name}, ${GET}, until: "steps['${name}'].body" }] }] }
    - { name: b, type: set, vars: { constructor: "{{ steps['${name}'].body['__proto__'] }}" } }`);
  run.ok(JSON.parse('{ "body": { "__proto__": 5 } }'));
  expect(Object.entries(run.state.ctx)).toEqual([['constructor', 5]]);
});

const LIMIT = 2 * 1024 * 1024;
const outputOf = (bytes: number) => ({ body: 'x'.repeat(bytes - '{"body":""}'.length) });
const gets = (count: number) => times(count, (index) => `{ name: s${index}, ${GET} }`).join(', ');

test('one output may have 2 MB', () => {
  const run = start(`[${gets(2)}]`);
  run.ok(outputOf(LIMIT));
  run.ok(outputOf(LIMIT + 1));
  expect(run.statuses('s0', 's1')).toEqual(['completed', 'failed']);
  expect(run.error('s1')).toMatch(/The step ran.*2,097,153 bytes; the limit is 2,097,152/);
});

test.each([
  [0, undefined],
  [1, expect.stringMatching(/8,388,609 bytes; the limit is 8,388,608/)],
])('a run may hold 8 MB, tried with %i more', (extra, error) => {
  const run = start(`[${gets(4)}]`, { observe: undefined });
  times(3, () => run.ok(outputOf(LIMIT)));
  run.ok(outputOf(LIMIT - '{}'.length + extra));
  expect(run.error('s3')).toEqual(error);
});

test.each([
  ['variables', `type: set, vars: { x: "{{ 'é' * 20000 }}" }`],
  ['errors', `type: assert, on_failure: skip, that: "'${'x'.repeat(9000)}' == ''"`],
  ['messages', `type: notify, message: "{{ 'あ' * 10000 }}"`],
])('a loop that piles up %s is stored in small entries', (_, fields) => {
  const steps = times(4, (index) => `{ name: s${index}, ${fields} }`);
  const run = start(`[{ name: loop, type: for_each, items: [${times(50, String)}], steps: [${steps}] }]`, {
    observe: undefined,
  });
  const sizes = run.world.journal(run.id).map((entry) => Buffer.byteLength(JSON.stringify(entry)));
  expect(run.status).toBe('completed');
  expect(Math.max(...sizes)).toBeLessThan(LIMIT);
});

const HUGE_FIELDS = times(150, (index) => `v${index}: "{{ 'x' * 4000000 }}"`);

test.each([
  ['a body', `${GET}, method: POST, body: { ${HUGE_FIELDS} }`, 'running'],
  ['a query', `${GET}, query: { ${HUGE_FIELDS} }`, 'running'],
  ['variables', `type: set, vars: { ${HUGE_FIELDS} }`, 'paused'],
])('the engine never builds %s of more than a string can hold', (_, fields, status) => {
  expect(start(`[{ name: a, ${fields} }]`).status).toBe(status);
});
