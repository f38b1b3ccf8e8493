import { expect, test } from 'vitest';
import { referencesOfExpression, referencesOfTemplate } from '../../src/expression/index.ts';

const written = (references) => references.map(({ path, guarded }) => path.join('.') + (guarded ? '?' : ''));

test.each([
  ["steps.a.stdout.strip() == steps['a-b'].rows[0].id", ['steps.a.stdout', 'steps.a-b.rows.0.id']],
  ['steps[ctx.name].stdout', ['steps', 'ctx.name']],
  ["steps['{item}'].stdout or steps", ['steps', 'steps']],
  ['ctx.a is defined and ctx.b is not undefined', ['ctx.a?', 'ctx.b?']],
  ['ctx.a|default(ctx.b) ~ ctx.c|trim|d(1)', ['ctx.a?', 'ctx.b', 'ctx.c']],
  ['ctx.a[ctx.b]|default(1)', ['ctx.a', 'ctx.b']],
  [
    '{{ range(inputs.n)[ctx.from:] if now() else dict(a=True, b={ctx.k: None}) }}',
    ['inputs.n', 'ctx.from', 'ctx.k'],
  ],
])('%s reads %j', (expression, expected) => {
  expect(written(referencesOfExpression(expression))).toEqual(expected);
});

test.each([
  ['plain {item} {# {{ a }} #}{% raw %}{{ b }}{% endraw %}', []],
  [
    '{% for k, v in ctx.a if v > ctx.b %}{{ k.x }}{{ loop.index }}{% else %}{{ v }}{% endfor %}{{ k }}',
    ['ctx.a', 'ctx.b', 'v', 'k'],
  ],
  ['{% set a = a %}{{ a[ctx.k] }}{% set b %}{{ c }}{% endset %}{{ b }}', ['a', 'ctx.k', 'c']],
  ['{% for x in [1] %}{% set y = x %}{% endfor %}{{ y }}', ['y']],
  [
    '{% set ns = namespace() %}{% if a %}{% set ns.n = b %}{% elif c %}{% else %}{{ d }}{% endif %}',
    ['a', 'b', 'c', 'd'],
  ],
])('the template %s reads %j', (template, expected) => {
  expect(written(referencesOfTemplate(template))).toEqual(expected);
});
