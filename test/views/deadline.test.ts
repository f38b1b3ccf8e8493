import { expect, test } from 'vitest';
import { runJson } from '../../src/api/run-json.ts';
import { begin, gate, http } from './begin.ts';
import { textOf } from './reading.ts';

type Run = ReturnType<typeof begin>;

const MINUTE = 60_000;
const within = (max_minutes: number, step: object) => begin({ max_minutes, steps: [step] });
const calling = (max_minutes: number, step: object) =>
  begin(
    { max_minutes, steps: [{ name: 'sub', type: 'call', runbook: 'child' }] },
    { others: { child: { steps: [step] } } },
  );

function expectToFailAfter(minutes: number, { world, id, notice }: Run) {
  const time = world.now() + minutes * MINUTE;
  const iso = new Date(time).toISOString();
  expect(textOf(notice())).toContain(`If nobody acts by ${iso.slice(11, 16)}, the run fails.`);
  const { waiting } = runJson(world.family(id), { locale: 'en', publicUrl: 'https://example.com' });
  expect(waiting?.expires_at).toBe(iso);
  world.advanceTo(time - 1);
  expect(world.family(id).run.status).not.toBe('failed');
  world.advanceTo(time);
  expect(world.family(id).run.status).toBe('failed');
}

test.each([
  ['its own maximum time', () => within(30, http('restart')), 30],
  ["its caller's maximum time", () => calling(30, http('restart')), 30],
  ["the pause's expiry, where that comes first", () => within(25 * 60, http('restart')), 24 * 60],
])('a failure gives the time at which the run will fail: %s', (_, start, minutes) => {
  const run = start();
  run.fail();
  expectToFailAfter(minutes, run);
});

test('a rejection, which never expires, gives the maximum time', () => {
  const run = within(30, gate());
  run.act('reject');
  expectToFailAfter(30, run);
});

test("a callee's approval says so if its caller's time is up before its own", () => {
  const run = calling(30, gate());
  expect(textOf(run.card())).toContain('the run fails');
  expectToFailAfter(30, run);
});

test.each([
  ['lifts the maximum time', () => within(30, gate())],
  ["expires before its caller's time is up", () => calling(90, gate())],
])('an approval that %s warns of no failure', (_, start) => {
  const run = start();
  expect(textOf(run.notice()) + textOf(run.card())).not.toContain('the run fails');
});
