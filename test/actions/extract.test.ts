import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractAll, outcomeWithExtracts, parseJson } from '../../src/actions/extract.ts';
import { msg } from '../../src/text/message.ts';

const data = {
  state: 'ok',
  none: null,
  hosts: [
    { id: 'a', up: true },
    { id: 'b', up: false },
  ],
};

describe('extracts', () => {
  test('a path for one value gives the value, and any other a list', () => {
    const extract = {
      state: '$.state',
      none: '$.none',
      last: '$.hosts[-1]',
      down: '$.hosts[?@.up == false].id',
      no: '$..x',
    };
    expect(structuredClone(extractAll(extract, data))).toEqual({
      state: 'ok',
      none: null,
      last: { id: 'b', up: false },
      down: ['b'],
      no: [],
    });
  });

  test('a path for one value that matches nothing leaves its field out', () => {
    expect(Object.keys(extractAll({ a: '$.stat', b: '$.constructor', c: '$.hosts.length' }, data))).toEqual(
      [],
    );
  });

  test('a regular expression is refused', () => {
    expect(() => extractAll({ a: '$.hosts[?match(@.id, "a")]' }, data)).toThrow(/"a" failed/);
  });

  test('a path that multiplies its work is stopped', () => {
    const list = Array.from({ length: 5000 }, (_, i) => i);
    expect(() => extractAll({ a: '$[?count($[*]) == 0]' }, list)).toThrow(/more than 1,000,000 values/);
  });

  test('a path that multiplies its result is stopped', () => {
    expect(() => extractAll({ a: '$[0,0,0]' }, ['x'.repeat(900_000)])).toThrow(/pass 2,097,152 bytes/);
  });

  test('trouble with an extract fails for good and keeps the output', () => {
    expect(outcomeWithExtracts({ code: 0 }, { a: 'no dollar' }, data)).toMatchObject({
      kind: 'failed',
      permanent: true,
      output: { code: 0 },
    });
  });

  test('trouble with an extract does not hide why the request failed', () => {
    const error = msg('actions.notUrl');
    expect(outcomeWithExtracts({}, { a: 'no dollar' }, data, error)).toMatchObject({
      error,
      permanent: false,
    });
  });
});

describe('reading JSON', () => {
  test('an id too long for a number keeps every digit', () => {
    expect(
      parseJson('[1234567890123456789, 1234567890123456, 0.12345678901234567, "a 12345678901234567"]'),
    ).toEqual([
      '1234567890123456789',
      1234567890123456,
      Number('0.12345678901234567'),
      'a 12345678901234567',
    ]);
  });

  test('nesting is taken up to its limit', () => {
    const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
    expect(parseJson(nested(100))).toBeDefined();
    expect(parseJson(nested(101))).toBeUndefined();
  });

  test('texts are never mistaken for structure', () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom('[', '"', '\\', '9999999999999999999') }), {
      minLength: 20,
    });
    fc.assert(
      fc.property(texts, (value) => void expect(parseJson(JSON.stringify(value))).toEqual(value)),
      { seed: 1 },
    );
  });
});
