import { expect, test } from 'vitest';
import { GET, POST, runbook, start } from './support.ts';

test('a step whose condition is false is skipped', () => {
  const run = start(`[{ name: a, ${POST}, if: 1 > 2 }]`);
  expect([run.status, run.step('a').status, run.sent, run.state.blemished]).toEqual([
    'completed',
    'skipped',
    [],
    false,
  ]);
});

test('a wait takes its time, up to five minutes', () => {
  const run = start('[{ name: a, type: wait, duration: 300 }]');
  run.pass(299);
  expect(run.status).toBe('running');
  run.pass(1);
  expect(run.status).toBe('completed');
  expect(() => runbook('[{ name: a, type: wait, duration: 301 }]')).toThrow(/5 min/);
});

test.each([
  ['cases: [{ when: false, goto: b }, { when: true, goto: c }, { when: true, goto: b }]', 'c', ['c']],
  ['cases: [{ when: false, goto: b }], default: end', 'end', []],
  ['cases: [{ when: false, goto: c }]', null, ['b', 'c']],
])('a branch with %s goes to %s', (fields, target, sent) => {
  const run = start(`[{ name: a, type: branch, ${fields} }, { name: b, ${GET} }, { name: c, ${GET} }]`);
  run.finish();
  expect([run.status, run.step('a').output, run.sent]).toEqual(['completed', { target }, sent]);
});

test('notify records a message for its recipients, unless it is disabled', () => {
  const run = start(`
    - { name: a, type: notify, message: "{{ 1 + 1 }} up", to: { roles: [admin] }, broadcast: true }
    - { name: b, type: notify, message: never, enabled: false }`);
  expect(run.changes('notified')).toMatchObject([
    { message: '2 up', to: { roles: ['admin'] }, broadcast: true },
  ]);
});

test.each([
  [10_000, 'x'],
  [10_001, '…'],
])('a message of %i characters ends in %s', (length, last) => {
  const run = start(`[{ name: a, type: notify, message: "{{ 'x' * ${length} }}" }]`);
  expect(run.changes('notified')[0].message).toBe('x'.repeat(9999) + last);
});

test('a request shows the connection that an input chose', () => {
  const run = start(`
    inputs: { env: { type: choice, choices: [dev, prod], default: prod } }
    steps: [{ name: a, type: aws, connection: "{{ inputs.env }}", action: "rds:DescribeDBInstances" }]`);
  expect(run.step('a').preview?.connection).toBe('prod');
});
