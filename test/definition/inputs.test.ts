import { expect, test } from 'vitest';
import { missingInputs, resolveInputs } from '../../src/definition/inputs.ts';
import { LIMITS } from '../../src/definition/limits.ts';
import { inputs } from '../../src/definition/schema/input.ts';
import { refusalOf, told } from './checking.ts';

const resolve = (input, x) => resolveInputs(inputs.parse({ x: input }), { x }).x;

test.each([
  [{ type: 'number' }, ' ３ ', 3],
  [{ type: 'number', min: -1.5, max: -1.5 }, '−1.5', -1.5],
  [{ type: 'number', default: 2 }, '', 2],
  [{ type: 'number', default: null }, null, null],
  [{ type: 'boolean' }, 'Yes', true],
  [{ type: 'boolean', default: true }, false, false],
  [{ type: 'boolean' }, 'いいえ', false],
  [{ type: 'string' }, 42, '42'],
  [{ type: 'string', default: 'a' }, '', ''],
  [{ type: 'string', max: 2 }, '😀😀', '😀😀'],
  [{ type: 'list' }, 'a, b、c\nd,', ['a', 'b', 'c', 'd']],
  [{ type: 'list' }, [{ id: 1 }], [{ id: 1 }]],
  [{ type: 'list', choices: ['Web', 'DB'] }, 'db, web', ['DB', 'Web']],
  [{ type: 'choice', choices: ['Prod', 'dev'] }, 'ＰＲＯＤ', 'Prod'],
  [{ type: 'choice', choices: [1, 2] }, '2', 2],
  [{ pattern: 'a|ab' }, 'ab', 'ab'],
])('an input %j reads %j as %j', (input, given, expected) => {
  expect(resolve(input, given)).toEqual(expected);
});

test.each([
  [{ type: 'number' }, '0x10', 'Expected a number'],
  [{ type: 'number' }, '1,000', 'Expected a number'],
  [{ type: 'number' }, '9007199254740993', 'too many digits'],
  [{ type: 'number', max: 5 }, 6, '6 is too large. Use 5 or less.'],
  [{ type: 'number', min: 1 }, 0, '0 is too small. Use 1 or more.'],
  [{ type: 'boolean' }, 'maybe', 'Expected true or false'],
  [{ type: 'string' }, ['a'], 'Expected text, but found a list'],
  [{ type: 'string', max: 2 }, 'abc', '3 characters, and the limit is 2'],
  [{ type: 'string' }, null, 'A value is required'],
  [{ type: 'list', min: 2 }, 'a', 'needs 2 or more items'],
  [{ type: 'list', pattern: 'i-\\d+' }, 'i-1, i-2; id', '"i-2; id" doesn\'t match'],
  [{ type: 'string', pattern: '^\\w+$' }, 'a\n', "doesn't match"],
  [{ type: 'string', pattern: '(a+)+b' }, 'a'.repeat(5000), "doesn't match"],
  [{ type: 'choice', choices: ['prod', 'dev'] }, 'prd', 'Did you mean "prod"?'],
  [{ type: 'choice', choices: ['ab', 'AB'] }, 'Ab', 'Use one of: ab, AB'],
])('an input %j refuses a bad value, naming itself and its type (%#)', (input, given, cause) => {
  const [problem] = told(refusalOf(() => resolve(input, given)).problems);
  expect(problem).toContain(`inputs.x: Input "x" (${input.type}): `);
  expect(problem).toContain(cause);
});

test('unknown and missing inputs are reported together', () => {
  const declared = inputs.parse({ host: {}, constructor: {}, note: { default: '' } });
  expect(missingInputs(declared, { host: 'a' })).toEqual(['constructor']);
  expect(told(refusalOf(() => resolveInputs(declared, { hots: 'a', constructor: 'b' })).problems)).toEqual([
    'inputs.hots: There is no input "hots". Did you mean "host"?',
    'inputs.host: Input "host" (string): A value is required.',
  ]);
});

test('the size of all inputs is capped', () => {
  const most = 'x'.repeat(LIMITS.inputBytes - '{"x":""}'.length);
  expect(resolve({}, most)).toBe(most);
  expect(refusalOf(() => resolve({}, `${most}x`)).message).toContain(
    '262,145 bytes, and the limit is 262,144',
  );
});
