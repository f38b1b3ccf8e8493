import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseOrRefuse } from '../../src/definition/problems.ts';
import { connection } from '../../src/definition/schema/connection.ts';
import { refusalOf, told } from './checking.ts';

test.each([
  [
    z.strictObject({ role: z.string().optional() }),
    { rol: 'a' },
    'rol: There is no field "rol" here. Did you mean "role"?',
  ],
  [z.strictObject({}), { toString: 1 }, 'toString: There is no field "toString" here.'],
  [z.object({ mode: z.enum(['live', 'test']) }), {}, 'mode: "mode" is missing. Add it.'],
  [z.object({}), undefined, ': Expected a map of names and values, but found no value.'],
  [z.int(), 1.5, ': Expected a whole number, but found 1.5.'],
  [z.coerce.number().max(5), '10', ': 10 is too large. Use 5 or less.'],
  [z.number().positive(), 0, ': 0 is too small. Use a number above 0.'],
  [z.union([z.string(), z.array(z.string())]), 1, ': Expected text or a list, but found 1.'],
  [z.union([z.string(), z.array(z.string())]), [true], '[0]: Expected text, but found true.'],
  [z.email(), 'me', ': "me" is not an e-mail address. Write it like name@example.com.'],
  [
    connection,
    { type: 'htp' },
    'type: "htp" is not allowed here. Use one of: aws, http. Did you mean "http"?',
  ],
  [
    z.json(),
    JSON.parse('{"__proto__":1}'),
    '__proto__: "__proto__" can\'t be used as a name. Choose another.',
  ],
])('an issue of any schema is told in plain words (%#)', (schema, value, expected) => {
  expect(told(refusalOf(() => parseOrRefuse(schema, value)).problems)).toEqual([expected]);
});

test('a flood of problems is cut short, and says so', () => {
  const { problems } = refusalOf(() => parseOrRefuse(z.array(z.string()), Array(250).fill(1)));
  expect(told(problems).slice(200)).toEqual([expect.stringContaining('more problems')]);
});
