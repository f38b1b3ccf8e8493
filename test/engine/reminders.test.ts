import { expect, test } from 'vitest';
import { english, POST, start } from './support.ts';

const watched = (step: string) =>
  `{ on_attention: { after: 5m, to: { roles: [admin] }, call: page }, steps: [${step}] }`;
const callees = { page: `[{ name: page, ${POST} }]`, sub: '[{ name: gate, type: approval }]' };
const FAILS = '{ name: a, type: assert, that: false }';
const calling = (slug: string) => `{ name: a, type: call, runbook: ${slug} }`;

test('people are reminded and paged once per wait', () => {
  const run = start(watched(FAILS), { callees });
  run.pass(299);
  expect(run.sent).toEqual([]);
  run.pass(3600);
  expect(run.changes('reminded')).toMatchObject([{ step: 'a', to: { roles: ['admin'] } }]);
  run.act('retry');
  run.pass(300);
  expect(run.sent).toEqual(['page', 'page']);
});

test('nobody is paged about a wait that ends at that moment', () => {
  const run = start(watched('{ name: a, type: approval, expires_after: 5m, on_expiry: approve }'), {
    callees,
  });
  run.pass(300);
  expect([run.status, run.sent]).toEqual(['completed', []]);
});

test("a child's wait falls under its caller's on_attention", () => {
  const run = start(watched(calling('sub')), { callees });
  run.pass(300);
  expect(run.sent).toEqual(['page']);
});

test('a wait falls under the nearest caller that has on_attention, though that is a callee itself', () => {
  const run = start(`[${calling('mid')}]`, { callees: { ...callees, mid: watched(calling('sub')) } });
  run.pass(300);
  expect(run.sent).toEqual(['page']);
});

test('a page goes out, with its own calls, however deep the child that waits', () => {
  const deep = { one: `[${calling('two')}]`, two: `[${calling('sub')}]` };
  const paging = { page: `[${calling('send')}]`, send: callees.page };
  const run = start(watched(calling('one')), { callees: { ...callees, ...deep, ...paging } });
  run.pass(300);
  expect(run.sent).toEqual(['page']);
});

test('a page that cannot start is reported, and the run waits on', () => {
  const run = start(watched(FAILS), { callees, isActive: () => false });
  run.pass(300);
  expect([run.status, english(run.changes('page_failed')[0].error)]).toEqual([
    'paused',
    expect.stringMatching(/page is not active/),
  ]);
});

test('a test run pages nobody', () => {
  const run = start(watched(FAILS), { callees, mode: 'test' });
  run.pass(300);
  expect([run.changes('reminded')[0].to, run.task().task.rehearsal]).toEqual([undefined, true]);
});
