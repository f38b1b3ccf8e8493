import { describe, expect, test } from 'vitest';
import {
  ExpressionError,
  evaluate,
  referencesOfTemplate,
  renderText,
  renderValue,
} from '../../src/expression/index.ts';
import { failureOf, scopeOf } from './support.ts';

const MIB = 2 ** 20;
const scope = scopeOf({
  s: 'text',
  list: [1],
  dict: {},
  big: ` ${'x'.repeat(2 * MIB)}`,
  deep: JSON.parse('['.repeat(2000) + ']'.repeat(2000)),
});
const keyOf = (call) => failureOf(call)?.reason.key.replace('expression.', '');

describe('an expression reaches data only', () => {
  test.each([
    'range.constructor("return 1")()',
    's.constructor',
    "s['length']",
    'list.length',
    'list.map',
    'dict.__proto__',
    'dict.toString',
    'dict.valueOf()',
    "dict['constructor']('x')",
    'constructor',
    '__proto__',
    'globalThis',
    'process',
    'constructor()',
    's|constructor',
    's is constructor',
    "list|map('con' ~ 'structor')|list",
    "list|map(attribute='constructor')|list",
    "'{0.constructor}'.format(s)",
    "'%(__proto__)s' % dict",
    '(1, 2).items',
    '(s|safe).text',
    '(2.0).value',
    '{1: 2}.byHash',
    'namespace().attributes',
    "s|attr('length')",
  ])('%s is refused', (expression) => {
    expect(() => evaluate(expression, scope)).toThrow(ExpressionError);
  });

  test('keys named like the insides of JavaScript are ordinary keys', () => {
    const names = JSON.parse('{"__proto__": {"constructor": 1}}');
    const built = evaluate("{'__proto__': {'polluted': __proto__.constructor}}", scopeOf(names));
    expect(JSON.stringify(built)).toBe('{"__proto__":{"polluted":1}}');
    expect(Object.keys(renderValue(names, scope)!)).toEqual(['__proto__']);
    expect({}).not.toHaveProperty('polluted');
  });

  test('set never changes the scope', () => {
    expect(renderText('{% set s = 1 %}{{ s }}', scope)).toBe('1');
    expect(keyOf(() => renderText('{% set dict.a = 1 %}', scope))).toBe('wrongType');
    expect([scope.names.s, scope.names.dict]).toEqual(['text', {}]);
  });
});

describe('budgets', () => {
  test.each([
    ['brackets', `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`],
    ['signs', `{{ ${'-'.repeat(5000)}1 }}`],
    ['not', `{{ ${'not '.repeat(5000)}1 }}`],
    ['sums', `{{ 1${'+1'.repeat(20_000)} }}`],
    ['filters', `{{ 1${'|abs'.repeat(20_000)} }}`],
    ['test arguments', `{{ ${'1 is in ['.repeat(5000)} }}`],
    ['blocks', '{% if 1 %}'.repeat(5000)],
    ['targets', `{% set ${'('.repeat(5000)}`],
  ])('deeply nested %s are refused before running', (_, template) => {
    expect(keyOf(() => referencesOfTemplate(template))).toBe('tooDeep');
  });

  test('an overlong template is refused', () => {
    expect(keyOf(() => renderText(`{{ 1 }}${' '.repeat(100_000)}`, scope))).toBe('tooLong');
  });

  test.each(['deep', 'deep|string', 'deep|tojson', 'deep == deep', `s|map(${"'map', ".repeat(2000)})|list`])(
    'recursion without end is refused (%#)',
    (expression) => {
      expect(keyOf(() => evaluate(expression, scope))).toBe('tooDeep');
    },
  );

  test.each([
    's * 10 ** 9',
    'list * 10 ** 9',
    'big + big',
    'big ~ big',
    'range(10 ** 9)',
    's|center(10 ** 9)',
    's.zfill(10 ** 9)',
    "'%999999999d' % 1",
    "'{:0999999999,}'.format(1)",
    "big|replace('x', big)",
    '([range(99999)|list] * 99)|sum(start=[])',
    'range(1000)|join(big)',
    "('\n' * 1000)|indent(10 ** 6, blank=true)",
    '[[1]]|tojson(3 * 10 ** 6)',
    'list|batch(10 ** 9, 0)',
    'list|slice(10 ** 9)',
    '[big] * 100',
    '([big] * 100)|string',
    "('%s' * 9) % ((big,) * 9)",
  ])('%j is too large', (expression) => {
    expect(keyOf(() => evaluate(expression, scope))).toBe('tooLarge');
  });

  test.each([
    '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}',
    "{% for a in range(9999) %}{{ 'y' in big }}{% endfor %}",
    '{% for a in range(9999) %}{{ big|upper is none }}{% endfor %}',
    '{% for a in range(9999) %}{{ [big] < [big] }}{% endfor %}',
    `{% set a = 1 %}${'{% set a = [a, a] %}'.repeat(60)}{{ a == a }}`,
    "{{ ([range(99999)|list] * 99999)|map('sum')|list }}",
    "{{ big.rfind('x' * 9999 ~ 'y') }}",
    "{{ big.find('x' * 9999 ~ 'y' ~ 'x' * 9999) }}",
  ])('%s is too much work, and the next call starts afresh', (template) => {
    expect(keyOf(() => renderText(template, scope))).toBe('tooMuchWork');
    expect(renderText('{{ s|upper }}', scope)).toBe('TEXT');
  });

  test('all the strings of one value share a budget', () => {
    expect(keyOf(() => renderValue(Array(10).fill('{{ big }}'), scope))).toBe('tooLarge');
  });

  const ids = Array.from({ length: 10_000 }, (_, i) => `i-${String(i).padStart(17, '0')}`);
  const fleet = scopeOf({
    ids,
    healthy: ids.slice(1),
    byId: Object.fromEntries(ids.map((id) => [id, true])),
    reply: ids.map((id) => ({ instances: [id], note: 'x'.repeat(56) })),
  });

  test.each([
    ["{{ ids|reject('in', healthy)|join }}", ids[0]],
    ['{% for id in ids if id not in byId.keys() %}{% else %}none{% endfor %}', 'none'],
    ['{% for id in ids if byId and byId|length and id == ids|last %}{{ ids|first }}{% endfor %}', ids[0]],
    ["{{ reply|map(attribute='instances')|sum(start=[]) == ids }}", 'True'],
    ['{{ reply|tojson(2)|length > 2 ** 20 }} {{ reply|string|truncate(20) }}', "True [{'instances':..."],
  ])('%s fits, on 10,000 items', (template, answer) => {
    expect(renderText(template, fleet)).toBe(answer);
  });

  test('a large value of the scope can be read, trimmed and passed on', () => {
    expect(evaluate("[big|trim|length, 'y' in big, big[-2:], big.split()|length]", scope)).toEqual([
      2 * MIB,
      false,
      'xx',
      1,
    ]);
    expect(renderValue('{{ big }}', scope)).toHaveLength(2 * MIB + 1);
  });
});
