import { expect, test } from 'vitest';
import { admin, BOOM, COMMAND, DESCRIBE, GET, lead, POST, REBOOT, start, times, worker } from './support.ts';

const testing = (yaml: string, callees = {}) => start(yaml, { mode: 'test', callees });

test.each([
  [COMMAND, true],
  [GET, true],
  [DESCRIBE, true],
  [`${DESCRIBE}, send_in_test: true`, false],
  [`${REBOOT}, send_in_test: true`, true],
  [`${POST}, send_in_test: true`, false],
])('%s is only rehearsed: %s', (fields, rehearsal) => {
  expect(testing(`[{ name: a, ${fields} }]`).task().task.rehearsal).toBe(rehearsal);
});

test('a rehearsed step outputs its mock, and a missing value says which mock to add', () => {
  const run = testing(
    `[{ name: a, ${GET}, mock: { status_code: 200 } }, { name: b, type: assert, that: steps.a.body.up }]`,
  );
  run.answer({ kind: 'rehearsed' });
  expect(run.step('a')).toMatchObject({
    status: 'completed',
    output: { status_code: 200 },
    preview: { target: 'GET https://example.com/' },
  });
  expect(run.error('b')).toContain('give it mock: { body: … }');
});

const CHECKED = `{ name: a, ${COMMAND}, retries: 1, on_failure: skip }`;

test.each([
  CHECKED,
  `{ name: p, type: parallel, on_failure: skip, branches: [{ name: x, steps: [${CHECKED}] }] }`,
  '{ name: c, type: call, runbook: sub, on_failure: skip }',
])('an unreachable instance fails the run whatever on_failure says', (step) => {
  const run = testing(`[${step}]`, { sub: `[${CHECKED}]` });
  run.answer({ kind: 'unreachable', error: BOOM });
  expect(run.status).toBe('failed');
});

test('notify is silent and wait really waits, unless they say otherwise', () => {
  const run = testing(`
    - { name: a, type: notify, message: quiet }
    - { name: b, type: notify, message: loud, send_in_test: true }
    - { name: c, type: notify, message: never, send_in_test: true, enabled: false }
    - { name: d, type: wait, duration: 5m, skip_in_test: true }
    - { name: e, type: wait, duration: 5m }`);
  expect(run.changes('notified')).toMatchObject([{ message: 'loud' }]);
  expect(run.statuses('d', 'e')).toEqual(['completed', 'running']);
});

const gate = (fields = '') =>
  `{ name: gate, type: approval, approvers: { members: [lead@example.com] }, ${fields} }`;
const SENT = `{ name: a, ${POST}, send_in_test: true }`;

test('any admin or editor may decide, unless the approval is restricted', () => {
  expect(testing(`[${gate()}]`).refused('approve', worker)).toMatch(/^forbidden/);
  expect(testing(`[${gate('restrict_in_test: true')}]`).refused('approve', admin)).toMatch(/^forbidden/);
});

test.each([
  `[${gate()}, ${SENT}]`,
  `[{ name: c, type: call, runbook: asks }, ${SENT}]`,
  `[${gate()}, { name: c, type: call, runbook: sends }]`,
])('a POST is sent only if someone named passed the approval before it', (yaml) => {
  const rehearsals = [lead, admin].map((who) => {
    const run = testing(yaml, { asks: `[${gate()}]`, sends: `[${SENT}]` });
    run.act('approve', who);
    return run.task().task.rehearsal;
  });
  expect(rehearsals).toEqual([false, true]);
});

test('a poll that is not sent passes at once', () => {
  const run = testing(`[{ name: a, ${GET} }, { name: w, type: wait_until, poll: a, until: false }]`);
  times(2, () => run.answer({ kind: 'rehearsed' }));
  expect(run.status).toBe('completed');
});
