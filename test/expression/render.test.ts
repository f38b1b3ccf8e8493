import { describe, expect, test } from 'vitest';
import {
  evaluate,
  holds,
  renderKnown,
  renderParts,
  renderText,
  renderValue,
} from '../../src/expression/index.ts';
import { failureOf, scopeOf } from './support.ts';

const scope = scopeOf({
  ctx: { hosts: ['a', 'b'], n: 2, trap: '{{ 6 * 7 }}', body: { items: [1], get: 'key' }, empty: {} },
});

describe('expressions', () => {
  test('one pair of braces around an expression is accepted, and two are not', () => {
    expect(evaluate(' {{ ctx.n + 1 }}\n', scope)).toBe(3);
    expect(failureOf(() => holds('{{ ctx.n }} == {{ ctx.n }}', scope))?.reason.key).toBe(
      'expression.notOneExpression',
    );
  });

  test.each([
    ['[]', false],
    ['{}', false],
    ['0.0', false],
    ["''", false],
    ['none', false],
    ["'false'", true],
    ['[0]', true],
  ])('the condition %s is %s', (condition, expected) => {
    expect(holds(condition, scope)).toBe(expected);
  });

  test.each([
    ['4 / 2', 2],
    ['-0.0', 0],
    ["(1, 'a'|safe)", [1, 'a']],
    ["ctx.hosts|map('upper')", ['A', 'B']],
    [
      'ctx.body.items()',
      [
        ['items', [1]],
        ['get', 'key'],
      ],
    ],
    ['{200: range(2)}', { 200: [0, 1] }],
    ["'a' if false", ''],
  ])('%s comes out as plain JSON', (expression, expected) => {
    expect(evaluate(expression, scope)).toStrictEqual(expected);
  });

  test('a key wins over a method unless it is called', () => {
    expect(evaluate("[ctx.body.items, ctx.body.get('get'), ctx.empty.items|default(0)]", scope)).toEqual([
      [1],
      'key',
      0,
    ]);
  });

  test('a value of the scope is passed on without being copied', () => {
    expect(evaluate('ctx', scope)).toBe(scope.names.ctx);
  });

  test.each([
    ['now()', '2027-03-01T09:00:00.000Z'],
    ["now()|shift('-5m')", '2027-03-01T08:55:00.000Z'],
    ["'2027-01-01T09:00:00+0900'|shift('+1h30m')", '2027-01-01T01:30:00.000Z'],
    ["'2027-02-28'|shift(86400)", '2027-03-01T00:00:00.000Z'],
    [`' {"a": [1, null]}\n'|fromjson`, { a: [1, null] }],
    ["'障害🔥'|b64encode", '6Zqc5a6z8J+UpQ=='],
    ["'6Zqc5a6z\n8J+UpQ==\n'|b64decode", '障害🔥'],
  ])('%j gives %j', (expression, expected) => {
    expect(evaluate(expression, scope)).toEqual(expected);
  });
});

describe('values', () => {
  test('a string that is one expression keeps its type, at any depth, and keys stay as written', () => {
    const value = {
      '{{ k }}': ['{{ ctx.n }}', ' {{ ctx.hosts }}\n\n', 'n={{ ctx.n }}', '{{ 1 }}{{ 2 }}', 3, null],
    };
    expect(renderValue(value, scope)).toEqual({ '{{ k }}': [2, ['a', 'b'], 'n=2', '12', 3, null] });
  });

  test('a value is never evaluated twice', () => {
    expect(renderValue(['{{ ctx.trap }}', '>{{ ctx.trap }}'], scope)).toEqual([
      '{{ 6 * 7 }}',
      '>{{ 6 * 7 }}',
    ]);
  });

  test('text with no markup follows the same newline rules as any template', () => {
    expect(renderText('a\r\nb\n', scope)).toBe('a\nb');
    expect(renderText('{a}\r\nb\n', scope)).toBe('{a}\nb');
  });
});

test("parts tell the author's text from values, inside blocks too", () => {
  expect(
    renderParts('/{{ ctx.n|string|urlencode }}{% if true %}?{{ ctx.n|abs + 1 }}{% endif %}', scope),
  ).toEqual([
    { text: '/', literal: true },
    { text: '2', literal: false, lastFilter: 'urlencode' },
    { text: '?', literal: true },
    { text: '3', literal: false },
  ]);
});

test.each([
  ['{{ ctx.n }} of {{steps.a.count | int}}!', '2 of {{steps.a.count | int}}!'],
  ['{% set n = ctx.n %}{{ n }} {{ 1 / 0 }}', '2 {{ 1 / 0 }}'],
  ['{{ ctx.n }} {% if steps.a.ok %}x{% endif %}', '{{ ctx.n }} {% if steps.a.ok %}x{% endif %}'],
  ['{{ ctx.n }} {{ broken', '{{ ctx.n }} {{ broken'],
])('the preview of %s is %s', (template, expected) => {
  expect(renderKnown(template, scope)).toBe(expected);
});
