import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/core/refusal.ts';
import { LIMITS } from '../../src/definition/limits.ts';
import { readDocument, readDocuments } from '../../src/definition/read.ts';
import { msg } from '../../src/text/message.ts';
import { translate } from '../../src/text/translate.ts';
import { refusalOf } from './checking.ts';

const sample = readFileSync('test/definition/restart-workers.yaml', 'utf8');
const clean = readDocument(sample).value;
const faults = (text) =>
  refusalOf(() => readDocument(text)).problems.map(
    ({ line, message }) => `${line}: ${translate(message, 'en')}`,
  );

describe('a file as people save it', () => {
  test.each([
    ['a byte-order mark', `\uFEFF${sample}`],
    ['CRLF', sample.replaceAll('\n', '\r\n')],
    ['CR', sample.replaceAll('\n', '\r')],
    ['document markers', `# note\n---\n${sample}---\n# note\n`],
    ['JSON indented with tabs', JSON.stringify(clean, null, '\t')],
    ['JSON on one line', JSON.stringify(clean)],
  ])('reads the same with %s', (_, text) => {
    expect(readDocument(text).value).toEqual(clean);
  });

  test.each([
    ['[on, no, Yes, 2027-01-02, 12:30]', ['on', 'no', 'Yes', '2027-01-02', '12:30']],
    ['%YAML 1.1\n---\n[on, no, 12:30]', ['on', 'no', '12:30']],
    ['[012345678901, 0644, 0, 1.5, -3, !!str 1.10]', ['012345678901', '0644', 0, 1.5, -3, '1.10']],
    [
      '{ 1.10: a, 007: b, null: c, constructor: d }',
      { '1.10': 'a', '007': 'b', null: 'c', constructor: 'd' },
    ],
    ['{ "a": 1.0, "b": 1e3, "<<": 1 }', { a: 1, b: 1000, '<<': 1 }],
    [
      '- &a { x: 1, y: 1 }\n- &b { y: 2, z: 2 }\n- { x: 3, <<: [*a, *b] }',
      [
        { x: 1, y: 1 },
        { y: 2, z: 2 },
        { x: 3, y: 1, z: 2 },
      ],
    ],
  ])('reads %j as meant', (text, value) => {
    expect(readDocument(text).value).toEqual(value);
  });

  test.each([
    ['a: 1\nversion: 1.10', /^2: 1.10 would be read as the number 1.1\./],
    ['commit: 12e3456', /^1: 12e3456 would be read as/],
    ['id: 0x1F', /would be read as the number 31/],
    ['id: 9007199254740993', /would be read as the number 9007199254740992/],
    ['{ "id": 9007199254740993 }', /would be read as/],
    ['a: 1\nb: 2\na: 3', /^3: "a" is written twice/],
    ['a: 1\nitems: {{ inputs.hosts }}', /^2: .* in quotes/],
    ['a: 1\nmessage: {{ inputs.host }} is down', /^2: .* in quotes/],
    ['instance: {item}', /^1: YAML reads a value that starts with \{/],
    ['a: { message: Hello, world }', /"world" has no value/],
    ['a: 1\nmessage: Error: disk full', /^2: A colon and a space/],
    ['a:\n\tb: 1', /^2: .* tab/],
    ['a:\n\u3000b: 1', /^2: .* full-width/],
    ['if: !inputs.force', /as a tag/],
    ['run: ! grep -q x', /as a tag/],
    ['a: &a [*a]', /No anchor &a/],
    ['a: { <<: 1 }', /merges a map/],
    ['vars:\n  __proto__: 1', /^2: "__proto__"/],
    ['a: 1\nb: \uFFFD\uFFFD', /^2: .* UTF-8/],
    ['a: 1\n---\nb: 2', /^3: A second document/],
    ['# nothing\n', /^1: The text is empty/],
    ['```yaml\na: 1\n```', /^1: .* code fence/],
    ['{\n  // why\n  "a": 1\n}', /^2: .* comments/],
    ['// why\n{\n  "a": 1\n}', /^1: .* comments/],
    ['{ "a": 1 // why\n}', /^1: .* comments/],
    ['a: "open', /The syntax is wrong/],
  ])('refuses %j with its line and cause', (text, expected) => {
    expect(faults(text)).toEqual([expect.stringMatching(expected)]);
  });

  test('several documents keep their own lines', () => {
    const documents = readDocuments('a: 1\n---\n---\nb: 2\n');
    expect(documents.map((one) => one.locate({ path: [], message: msg('definition.empty') }).line)).toEqual([
      1, 4,
    ]);
  });

  test.each([
    [['steps', 0, 'url'], 10, 5],
    [['steps', 1, 'cases', 0, 'goto'], 15, 47],
    [['steps', 1, 'missing'], 13, 5],
  ])('the path %j is found, or else its nearest parent', (path, line, column) => {
    expect(readDocument(sample).locate({ path, message: msg('definition.empty') })).toMatchObject({
      line,
      column,
    });
  });
});

describe('limits', () => {
  test('size is counted in bytes', () => {
    const text = `a: ${'あ'.repeat(1000)}${'x'.repeat(LIMITS.fileBytes - 3003)}`;
    expect(readDocument(text).value).toHaveProperty('a');
    expect(refusalOf(() => readDocument(`${text}x`)).kind).toBe('too_large');
  });

  test('nesting is read up to its limit', () => {
    const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
    expect(readDocument(nested(LIMITS.nesting)).value).toHaveLength(1);
    for (const text of [nested(LIMITS.nesting + 1), nested(400_000), '- '.repeat(400_000)]) {
      expect(faults(text)).toEqual([expect.stringContaining('more than 64 levels')]);
    }
  });

  test('a flood of tiny values is refused before it is built', () => {
    expect(faults(`[${'1,'.repeat(500_000)}]`)).toEqual([expect.stringContaining('more than 200,000')]);
  });

  test('an alias bomb is refused without being built', () => {
    const levels = Array.from({ length: 40 }, (_, i) => `- &a${i + 1} [${`*a${i},`.repeat(9)}]`);
    expect(refusalOf(() => readDocument(['- &a0 x', ...levels].join('\n'))).kind).toBe('too_large');
  });
});

test('any JSON is read as JSON.parse reads it', () => {
  const object = fc
    .dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 })
    .map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(
      object.filter((text) => !text.includes('__proto__')),
      (text) => {
        expect(readDocument(text).value).toEqual(JSON.parse(text));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('a damaged file is read, or refused with a line', () => {
  const damage = fc.tuple(
    fc.nat(sample.length),
    fc.nat(9),
    fc.string({ unit: fc.constantFrom(...'{}[]:,-*&!|>"#?%\n\t ') }),
  );
  fc.assert(
    fc.property(damage, ([at, cut, junk]) => {
      try {
        readDocument(sample.slice(0, at) + junk + sample.slice(at + cut));
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        expect(error.problems[0].line).toBeGreaterThan(0);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
