import { expect, test } from 'vitest';
import { admin, editor, GET, lead, POST, program, start, worker } from './support.ts';

const gated = (fields = '') => `[{ name: gate, type: approval, ${fields} }, { name: act, ${POST} }]`;
const LEAD_ONLY = 'approvers: { members: [lead@example.com] }';

test('nothing is sent until an approver agrees, and the starter may be one', () => {
  const run = start(gated('message: "Go {{ 1 + 1 }}?"'));
  expect([run.status, run.sent, run.step('gate').question?.message]).toEqual([
    'awaiting_approval',
    [],
    'Go 2?',
  ]);
  run.act('approve', editor, { comment: 'fine' });
  expect(run.step('gate').output).toEqual({
    decision: 'approved',
    by: 'editor@example.com',
    comment: 'fine',
  });
  expect(run.sent).toEqual(['act']);
});

test.each(['approve', 'reject', 'skip'] as const)('only a named admin or editor may %s', (action) => {
  const run = start(gated('approvers: { members: [lead@example.com, worker@example.com] }'));
  expect(run.refused(action, admin)).toMatch(/^forbidden.*doesn't name you. Ask lead@/);
  expect(run.refused(action, worker)).toMatch(/^forbidden: Only admins and editors/);
  expect(run.refused(action, program)).toMatch(/^forbidden: A program's token/);
  expect(run.refused(action, lead)).toBe('not refused');
});

test('allow_self: false lets the starter reject, but neither approve nor skip', () => {
  const run = start(gated('allow_self: false'));
  expect(run.refused('approve')).toMatch(/You started this run/);
  run.act('reject');
  expect(run.refused('skip')).toMatch(/You started this run/);
});

test('a quorum takes different people, cannot be skipped, and starts afresh after a rejection', () => {
  const run = start(gated('quorum: 2'));
  run.act('approve', lead);
  expect(run.refused('approve', lead, { surface: 'teams' })).toMatch(/needs one more person/);
  expect(run.refused('skip', admin)).toMatch(/needs 2 people/);
  run.act('reject', admin);
  run.act('retry', worker);
  run.act('approve', admin);
  expect(run.status).toBe('awaiting_approval');
  run.act('approve', lead);
  expect(run.step('gate').output?.by).toBe('admin@example.com, lead@example.com');
});

test('skippable: true lets a worker skip, and skippable: false nobody', () => {
  expect(start(gated('skippable: true')).refused('skip', worker)).toBe('not refused');
  expect(start(gated('skippable: false')).refused('skip', admin)).toMatch(/can't be skipped/);
});

test('a rejection pauses the run for good, and an old button does nothing to the new request', () => {
  const run = start(gated());
  run.act('reject', lead);
  expect(run.refused('approve', admin)).toMatch(/lead@example.com has already rejected gate/);
  run.pass(90 * 86_400);
  expect(run.status).toBe('paused');
  run.act('retry');
  expect(run.refused('approve', admin, { step: 'gate', attempt: 1 })).toMatch(/^conflict/);
  expect(run.refused('approve', admin, { step: 'gate', attempt: 2 })).toBe('not refused');
});

test('of two who approve at once, the second is told who did', () => {
  const run = start(gated());
  run.act('approve', lead);
  expect(run.refused('approve', admin)).toMatch(/lead@example.com has already approved gate/);
});

test.each([
  ['reject', 'paused'],
  ['approve', 'running'],
])('on_expiry: %s leaves the run %s', (choice, status) => {
  const run = start(gated(`expires_after: 1m, on_expiry: ${choice}`));
  run.pass(59);
  expect(run.status).toBe('awaiting_approval');
  run.pass(1);
  run.pass(2 * 86_400);
  expect(run.status).toBe(status);
});

test('escalation adds approvers once, for the same time again', () => {
  const yaml = gated(`${LEAD_ONLY}, expires_after: 1m, on_expiry: escalate, escalate_to: { roles: [admin] }`);
  const [answered, ignored] = [start(yaml), start(yaml)];
  expect(answered.refused('approve', admin)).toMatch(/^forbidden/);
  answered.pass(119);
  expect(answered.refused('approve', admin)).toBe('not refused');
  ignored.pass(120);
  expect(ignored.error('gate')).toBe('Nobody approved within 2 min.');
});

test('only an unattended run gets an hour by default', () => {
  const [manual, scheduled] = [start(gated()), start(gated(), { unattended: true })];
  expect(manual.world.nextDeadline()).toBeUndefined();
  expect(scheduled.world.nextDeadline()).toBe(scheduled.world.now() + 3_600_000);
});

const callees = { sub: `[{ name: first, ${GET} }, { name: gate, type: approval, ${LEAD_ONLY} }]` };
const CALL = '{ name: sub, type: call, runbook: sub, on_failure: skip }';

test.each([
  ['on_failure', `[${CALL}]`],
  ['a retry_loop', `[{ name: loop, type: retry_loop, until: true, on_failure: skip, steps: [${CALL}] }]`],
  ['a for_each', `[{ name: loop, type: for_each, items: [a], on_failure: skip, steps: [${CALL}] }]`],
])("%s does not pass a callee's approval, even one that was never reached", (_, yaml) => {
  const run = start(yaml, { callees });
  run.fail();
  run.cancelChild();
  expect(run.state.wait?.step).toBe('sub');
  expect(run.refused('skip', worker)).toMatch(/^forbidden/);
  run.act('skip', lead);
  expect(run.status).toBe('completed');
});

test('a call whose approval was passed is an ordinary failure', () => {
  const run = start(`[${CALL}]`, { callees: { sub: gated() } });
  run.act('approve');
  run.fail();
  run.cancelChild();
  expect(run.status).toBe('completed');
});

test('skipping an item takes the right to pass the approvals that were still to come in it', () => {
  const run = start(`[{ name: loop, type: for_each, items: [a], steps: [{ name: a, ${GET} }, ${CALL}] }]`, {
    callees,
  });
  run.fail();
  expect(run.refused('skip_item', worker)).toMatch(/^forbidden/);
});

test("allow_self in a callee is about the top-level run's starter", () => {
  const run = start(`[${CALL}]`, { callees: { sub: gated('allow_self: false') } });
  expect(run.refused('approve')).toMatch(/You started this run/);
});
