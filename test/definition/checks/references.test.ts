import { expect, test } from 'vitest';
import {
  ask,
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
  waitUntil,
} from '../checking.ts';

const connections = {
  pager: {
    type: 'http',
    base_url: 'https://example.com',
    header_names: [],
    secret_names: ['key'],
    workers: 'open',
  },
};
const page = (fields) => http('a', { connection: 'pager', url: '/v2', method: 'POST', ...fields });
const loop = forEach('each', {
  steps: [http('a'), set('b', { n: '{{ item.id + index }}' })],
  collect: '[steps.a.body, ctx.n, item]',
});

test.each([
  [
    'extracts and built-in fields',
    [http('a', { extract: { x: '$.x' } }), say('b', '{{ steps.a.x }}{{ steps.a.error }}')],
  ],
  ['a poll in its own condition', [http('a', { until: 'steps.a.status_code == 200 and steps.a.polls > 1' })]],
  ["a wait's polled output", [http('a'), waitUntil('b', { poll: 'a' }), say('c', '{{ steps.b.body }}')]],
  [
    'answers',
    [ask('a', { fields: { go: { type: 'boolean' } } }), say('b', '{{ steps.a.go }}{{ steps.a.by }}')],
  ],
  ["a child's variables", [call('a', 'other'), say('b', '{{ steps.a.anything }}')]],
  ['collected values', [loop, say('c', '{{ steps.each.results }}')]],
  [
    'a counter',
    [
      retryLoop('a', { until: 'ctx.n > 2', steps: [set('b', { n: '{{ ctx.n | default(0) + 1 }}' })] }),
      say('c', '{{ ctx.n }}'),
    ],
  ],
  [
    'a variable before a backward jump',
    [set('a', { n: 1, twice: '{{ ctx.n * 2 }}' })],
    [say('a', '{{ ctx.n is defined }}'), set('b', { n: 1 }), http('c', { on_failure: { goto: 'a' } })],
  ],
  [
    'finished branches',
    [parallel('p', [http('a')], [http('b')]), say('c', '{{ steps.a.body }}{{ steps.b.body }}')],
  ],
  [
    'local names and methods',
    [say('a', '{% for k, v in inputs.items() %}{{ k }}{{ loop.index }}{% endfor %}{{ now() }}')],
  ],
  ['the run and its trigger', [say('a', '{{ run.url }}{{ trigger.alert.labels.host }}')]],
  ['a secret', [page({ body: { key: '{{ secrets.key }}' } })]],
])('%s can be used', (_, runbook) => {
  expect(check(runbook, { connections })).toMatchObject({ problems: [], warnings: [] });
});

test.each([
  [[http('health'), say('b', '{{ steps.helth.body }}')], 'no step "helth". Did you mean "health"?'],
  [[http('check-disk'), say('b', '{{ steps.check-disk.body }}')], "steps['check-disk']"],
  [[say('a', '{{ steps.b.body }}'), http('b')], 'has no value yet'],
  [[http('a', { if: 'steps.a.body' })], 'has no value yet'],
  [[forEach('a', { steps: [say('b', '{{ steps.a.count }}')] })], 'has no value yet'],
  [[loop, say('c', '{{ steps.a.body }}')], 'dropped after each round'],
  [[parallel('p', [http('a')], [say('b', '{{ steps.a.body }}')])], 'another branch'],
  [{ inputs: { host: {} }, steps: [say('a', '{{ inputs.hots }}')] }, 'Did you mean "host"?'],
  [{ inputs: { host: {} }, steps: [say('a', '{{ host }}')] }, 'Did you mean "inputs.host"?'],
  [[say('a', '{{ input.host }}')], 'Did you mean "inputs"?'],
  [[say('a', '{{ run.user }}')], 'run has no field "user"'],
  [[say('a', '{{ trigger.alert.label.host }}')], 'Did you mean "labels"?'],
  [[forEach('a', { items: '{{ item }}', steps: [say('b')] })], 'only inside a for_each'],
  [[say('a', '{{ secrets.key }}')], 'Secrets can be used only'],
  [[http('a', { query: { key: '{{ secrets.key }}' } })], 'Secrets can be used only'],
  [[page({ if: 'secrets.key > "m"' })], 'Secrets can be used only'],
  [[page({ body: '{{ secrets | tojson }}' })], 'Name one secret'],
  [[page({ body: '{{ secrets.kee }}' })], 'no secret "kee". Did you mean "key"?'],
  [{ lock: { key: '{{ ctx.db }}' } }, "lock.key: A lock's key"],
  [{ lock: { key: '{{ inputs.db }}' } }, 'lock.key: There is no input "db"'],
  [{ tests: [{ name: 't', expect: { that: 'steps.a.body' } }] }, 'no step "a"'],
])('a name that is not there is a problem (%#)', (runbook, cause) => {
  expect(problems(runbook, { connections })).toEqual([expect.stringContaining(cause)]);
});

test.each([
  [[say('a', '{{ steps.b.body | default("") }}'), http('b')], 'has no value yet'],
  [[say('a', '{{ ctx.n | default(0) }}')], 'No set step'],
  [[http('a'), say('b', '{{ steps.a.statuscode | default(0) }}')], 'Did you mean "status_code"?'],
  [[loop, say('c', '{{ ctx.n }}')], 'dropped after each round'],
  [[set('a', { count: 1 }), say('b', '{{ ctx.cont }}')], 'Did you mean "count"?'],
  [[loop, say('c', '{{ steps.a.body is defined }}')], 'dropped after each round'],
  [[say('a', '{{ nothing | default("x") }}')], '"nothing"'],
  [[say('a', '{{ trigger.user is defined }}')], 'trigger has no field "user"'],
  [[retryLoop('a', { steps: [set('b', { n: '{{ ctx.n + 1 }}' })] })], 'on the first pass'],
  [
    [forEach('each', { steps: [http('a', { if: "'{item}' == 'db'" })] })],
    '{item} is plain text in a condition',
  ],
  [[say('a', 'Restarted {item}')], '{item} has a value only inside a for_each'],
  [[command('a', { run: 'ping {{ inputs.host }}' })], 'never a template'],
  [[say('check-disk')], 'reads as minus'],
])('what can run but is seldom meant is a warning (%#)', (runbook, cause) => {
  expect(check(runbook)).toMatchObject({ problems: [], warnings: [expect.stringContaining(cause)] });
});
