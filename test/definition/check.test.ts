import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDefinition } from '../../src/definition/check.ts';
import { readDocument } from '../../src/definition/read.ts';
import { translate } from '../../src/text/translate.ts';
import {
  approval,
  ask,
  aws,
  branch,
  call,
  check,
  command,
  forEach,
  http,
  parallel,
  problems,
  retryLoop,
  say,
  set,
  times,
  wait,
  waitUntil,
} from './checking.ts';

const sample = readDocument(readFileSync('test/definition/restart-workers.yaml', 'utf8')).value;

test('a sound runbook has no problem and no warning', () => {
  expect(check(sample)).toMatchObject({
    problems: [],
    warnings: [],
    definition: { slug: 'restart-workers' },
  });
});

test('what YAML makes of casual writing is accepted', () => {
  const steps = [http(1, { method: 'post', description: null, headers: null }), command('b', { run: true })];
  expect(
    check({ name: 2027, description: null, tags: [5], inputs: { host: null }, steps }).definition,
  ).toMatchObject({
    name: '2027',
    description: '',
    tags: ['5'],
    inputs: { host: { type: 'string' } },
    steps: [{ name: '1', method: 'POST', headers: {} }, { run: 'true' }],
  });
});

test('a schema error hides no other problem, and causes none', () => {
  const checked = check([
    http('a', { metod: 'GET', retries: -1, url: 'https://example.com/{{ inputs.nope }}' }),
    { name: 'b', type: 'comand' },
    forEach('c', { steps: [command('d', { instance: [] }), say('e', '{{ 1 + }}')] }),
    say('f', '{{ steps.b.stdout }} {{ steps.zzz.body }}'),
  ]);
  expect(checked.definition).toBeUndefined();
  expect(checked.problems.map((problem) => problem.split(':')[0]).sort()).toEqual([
    'steps[0].metod',
    'steps[0].retries',
    'steps[0].url',
    'steps[1].type',
    'steps[2].steps[0].instance',
    'steps[2].steps[1].message',
    'steps[3].message',
  ]);
});

test.each([
  [[{ name: 'a', type: 'comand' }], 'no step type "comand". Did you mean "command"?'],
  [[{ name: 'a' }], '"type" is missing'],
  [['a'], 'Expected a map'],
  [[{ name: 'a', type: 'wait' }], '"duration" is missing'],
  [[{ name: 'a', type: 'http' }], '"url" is missing'],
  [[approval('a', { retries: 1 })], 'only a person'],
  [[approval('a', { on_failure: 'skip' })], 'only a person'],
  [[approval('a', { if: null })], 'found no value'],
  [[approval('a', { approvers: null })], 'found no value'],
  [[wait('a', { timeout: 5 })], 'use "duration"'],
  [[call('a', 'b', { retries: 1 })], 'A step of type call can\'t have "retries"'],
  [[http('a', { on_failure: { goto: 'end', then2: 1 } })], 'no field "then2"'],
  [[http('a', { on_failure: 'skp' })], 'Did you mean "skip"?'],
  [[forEach('a', { steps: [approval('b')] })], "can't be inside a loop"],
  [[parallel('a', [aws('b')])], "can't be in a parallel branch"],
  [{ finally: [ask('a')] }, "can't be in finally"],
  [[say('再起動')], 'Use only ASCII letters, digits, _ and -'],
  [[set('a', { 'my-var': 1 })], '"my-var" can\'t be a name'],
  [[set('a', JSON.parse('{"__proto__":1}'))], '"__proto__"'],
  [[say('end')], 'no step can have that name'],
  [
    { steps: [forEach('a', { steps: [say('b')] })], finally: [say('b')] },
    'already used at steps[0].steps[0]',
  ],
])('a malformed runbook gets one problem that says why (%#)', (runbook, cause) => {
  expect(problems(runbook)).toEqual([expect.stringContaining(cause)]);
});

test('the slug in the text must be the one it is saved under', () => {
  expect(problems({ slug: 'a' }, { slug: 'a' })).toEqual([]);
  expect(problems({ slug: 'a' }, { slug: 'b' })).toEqual([expect.stringContaining('saved as "b"')]);
});

test.each([
  ['name', 255, (n) => ({ name: '😀'.repeat(n) })],
  ['description', 4000, (n) => ({ description: 'あ'.repeat(n) })],
  ['knowledge', 20_000, (n) => ({ knowledge: 'x'.repeat(n) })],
  ['tags', 50, (n) => ({ tags: times(n, String) })],
  ['a tag', 64, (n) => ({ tags: ['x'.repeat(n)] })],
  [
    'steps in all',
    100,
    (n) => ({ steps: [retryLoop('a', { steps: [say('b')] })], finally: times(n - 2, say) }),
  ],
  ['values', 20_000, (n) => [set('a', { list: Array(n - 8).fill(1) })]],
  ['inputs', 100, (n) => ({ inputs: Object.fromEntries(times(n, (name) => [name, {}])) })],
  ['tests', 100, (n) => ({ tests: times(n, (name) => ({ name })) })],
  ['retries', 199, (n) => [http('a', { retries: n })]],
  ['attempts', 10, (n) => [retryLoop('a', { max_attempts: n, steps: [say('b')] })]],
  ['branches', 10, (n) => [parallel('a', ...times(n, (name) => [say(name)]))]],
  ['listed items', 100, (n) => [forEach('a', { items: times(n, String), steps: [say('b')] })]],
  ['script bytes', 40_960, (n) => [command('a', { run: 'x'.repeat(n) })]],
])('%s may reach %i and no more', (_, limit, make) => {
  expect(problems(make(limit))).toEqual([]);
  const [problem, ...others] = problems(make(limit + 1));
  expect(problem).toContain(limit.toLocaleString('en'));
  expect(problem).toContain((limit + 1).toLocaleString('en'));
  expect(others).toEqual([]);
});

const everyType = {
  ...sample,
  lock: { key: '{{ inputs.reason }}' },
  on_attention: { after: 60, call: 'page' },
  finally: [
    http('a', { on_failure: { goto: 'a' }, headers: { a: 'b' } }),
    parallel('b', [wait('c'), waitUntil('d', { poll: 'a' })]),
    retryLoop('e', { steps: [set('f', { n: 1 }), branch('g', 'end'), aws('h', { params: { a: 1 } })] }),
    command('i', { targets: { tags: { a: ['b'] } }, env: { A: '{{ ctx.n }}' } }),
    call('j', 'page', { inputs: { a: 1 } }),
  ],
};
const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...pathsIn(item).map((path) => [key, ...path])])
    : [];
const damaged = fc
  .array(fc.tuple(fc.constantFrom(...pathsIn(everyType)), fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 })
  .map((changes) => {
    const copy = structuredClone(everyType);
    for (const [path, value] of changes) {
      const holder = path.slice(0, -1).reduce((parent, key) => parent?.[key], copy);
      if (typeof holder === 'object' && holder) holder[path.at(-1)] = structuredClone(value);
    }
    return copy;
  });

test('any JSON gives a definition, or problems that have a line and a text in both languages', () => {
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), { arbitrary: damaged, weight: 5 }), (value) => {
      const checked = checkDefinition(value, {
        maxCommandTimeoutSeconds: 300,
        connections: {},
        runbooks: {},
      });
      expect(checked.definition === undefined).toBe(checked.problems.length > 0);
      const document = readDocument(JSON.stringify([{ value }], null, 1).replaceAll('__proto__', 'proto'));
      for (const problem of checked.problems) {
        expect(document.locate({ ...problem, path: [0, 'value', ...problem.path] }).line).toBeGreaterThan(2);
        expect(translate(problem.message, 'en') + translate(problem.message, 'ja')).not.toMatch(
          /%\{\w+[,}]|NaN/,
        );
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
