import { expect, test } from 'vitest';
import { aws, command, http, problems } from '../checking.ts';

const tested = (step, mock) => ({ steps: [step], tests: [{ name: 'one', mocks: { a: mock } }] });

test.each([
  [[http('a', { mock: { status: 503 } })], /^steps\[0\]\.mock\.status: .*Use status_code,/],
  [[aws('a', { mock: { status: 'failed' } })], /^steps\[0\]\.mock\.status: .*Use fail,/],
  [tested(command('a'), { status: 1 }), /^tests\[0\]\.mocks\.a\.status: .*Use exit_code,/],
  [tested(http('a'), [{}, { error: 'down' }]), /^tests\[0\]\.mocks\.a\[1\]\.error: .*Use fail,/],
])('a mock that sets how its step ends is told what to use: %#', (runbook, told) => {
  expect(problems(runbook)).toEqual([expect.stringMatching(told)]);
});

test('a mocked body may have a status and an error', () => {
  expect(problems(tested(http('a'), { body: { status: 'down', error: 'full' } }))).toEqual([]);
});
