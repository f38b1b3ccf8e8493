import { expect, test } from 'vitest';
import { evaluate, holds, referencesOfTemplate } from '../../src/expression/index.ts';
import { failureOf, scopeOf } from './support.ts';

const scope = scopeOf({
  steps: { check: { exit_code: 0, headers: { 'content-type': 'text/plain' } } },
  ctx: { field: 'nope', rows: [{ id: 1 }], id: 2 ** 60 },
});

test.each([
  [
    'steps.check.exitcode != 0',
    ['steps', 'check', 'exitcode'],
    /^steps\.check\.exitcode is not defined.*"exit_code"/,
  ],
  ['not steps.gone.stdout', ['steps', 'gone'], /^steps\.gone is not/],
  ["steps['a-b'].x is defined", ['steps', 'a-b'], /^steps\['a-b'\] is not/],
  ['steps.check[ctx.field] is none', ['steps', 'check', 'nope'], /^steps\.check\.nope is not/],
  ['0 in [ctx.rows[3]]', ['ctx', 'rows', '3'], /^ctx\.rows\[3\] is not/],
  ['step in []', ['step'], /Did you mean "steps"/],
  ["ctx.rows|map(attribute='name')|list == []", undefined, /^name is not/],
  ['steps.check.headers.content-type', ['steps', 'check', 'headers', 'content'], /headers\['content-type'\]/],
])('%s fails and names what is undefined', (condition, path, text) => {
  const error = failureOf(() => holds(condition, scope));
  expect(error?.message).toMatch(text);
  expect(error?.undefinedPath).toEqual(path);
});

test.each([
  ['{{ steps.check-db.exit_code }}', /reads as minus.*steps\['check-db'\]/],
  ['{{ a|lenght }}', /no filter "lenght".*"length"/],
  ["{{ a|map('uper') }}", /no filter "uper".*"upper"/],
  ['{{ a is defnied }}', /no test "defnied".*"defined"/],
  ["{{ a|selectattr('b', 'equal', 1) }}", /no test "equal"/],
  ['{{ a.startsWith(1) }}', /no method "startsWith".*"startswith"/],
  ['{{ a.append(1) }}', /no method "append"/],
  ['{{ len(a) }}', /no function "len"/],
  ['{% include "a" %}', /no tag "include"/],
  ['{% if a %}{% elseif b %}{% endif %}', /no tag "elseif"/],
  ['{% for a in b %}', /endfor/],
  ['{{ a|replace(1) }}', /replace\(old, new, count\?\)/],
  ['{{ a|round(digits=1) }}', /round\(precision\?, method\?\)/],
  ['a\n{{ b === 1 }}', /"===".*line 2, column 6/],
  ['{{ a == “b” }}', /“b”/],
  ['{{ 9007199254740993 }}', /too large to be exact/],
  ['{{ 1e999 }}', /not finite/],
])('%j is refused before it runs', (template, text) => {
  expect(() => referencesOfTemplate(template)).toThrow(text);
});

test.each([
  ['2 ** 53', 'inexactNumber'],
  ['ctx.id ~ ""', 'inexactNumber'],
  ["'12345678901234567890'|int", 'inexactNumber'],
  ["'[12345678901234567890]'|fromjson", 'inexactNumber'],
  ["'nan'|float", 'inexactNumber'],
  ['1e308 * 10', 'inexactNumber'],
  ['-2 ** steps.check.exit_code', 'unsupported'],
  ["'\\ud83d\\udd25'", 'unsupported'],
  ['2 ** 1.5', 'unsupported'],
  ["'²'.isdigit()", 'unsupported'],
  ["'&copy;'|striptags", 'unsupported'],
  ['1 is sameas 1', 'unsupported'],
  ["1 if ctx.rows|selectattr('id', 'eq', 2) else 0", 'needsList'],
  ['[1 if false]', 'noElse'],
  ["{1: 'a', '1': 'b'}", 'badValue'],
  ["'{'|fromjson", 'badJson'],
  ["'/w=='|b64decode", 'badBase64'],
  ["'2027-02-30'|shift('1s')", 'badTime'],
  ["now()|shift('soon')", 'badDuration'],
  ["now()|shift('99999999999d')", 'badDuration'],
])('%s is an error rather than a wrong answer', (expression, key) => {
  expect(failureOf(() => evaluate(expression, scope))?.reason.key).toBe(`expression.${key}`);
});
