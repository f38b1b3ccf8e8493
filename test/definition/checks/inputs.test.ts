import { expect, test } from 'vitest';
import { ask, problems, say } from '../checking.ts';

test.each([
  [{ type: 'choice' }, 'needs choices'],
  [{ type: 'choice', choices: ['a'], default: 'b' }, 'x.default: "b" is not allowed'],
  [{ type: 'number', default: 'ten' }, 'x.default: Expected a number'],
  [{ type: 'number', min: 2, max: 1 }, 'no value fits'],
  [{ type: 'boolean', max: 1 }, "doesn't apply"],
  [{ pattern: 'a{1000}b{1000}c{1000}' }, 'the limit is 2,500'],
  [{ pattern: '(a*){500}', default: 'a'.repeat(20_000) }, '20,000 characters, and the limit is'],
  [{ pattern: '(' }, 'The pattern is not valid'],
  [{ pattern: '(?=a)' }, 'no lookahead'],
])('an input or a question declared as %j is a problem', (x, cause) => {
  expect(problems({ inputs: { x } })).toEqual([expect.stringContaining(cause)]);
  expect(problems([ask('a', { fields: { x } })])).toEqual([expect.stringContaining(cause)]);
});

test("a runbook's tests name real steps and inputs", () => {
  const tests = [{ name: 't', inputs: { hots: 'a' }, mocks: { b: {} }, expect: { steps: { c: 'skipped' } } }];
  expect(problems({ inputs: { host: {} }, steps: [say('a')], tests })).toEqual([
    'tests[0].mocks.b: There is no step "b".',
    'tests[0].expect.steps.c: There is no step "c".',
    'tests[0].inputs.hots: There is no input "hots". Did you mean "host"?',
    'tests[0].inputs.host: Input "host" (string): A value is required.',
  ]);
});
