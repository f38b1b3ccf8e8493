import { expect, test } from 'vitest';
import { ExpressionError, evaluate, renderText } from '../../src/expression/index.ts';
import sample from './jinja.json' with { type: 'json' };
import { randomTemplates } from './random-templates.ts';
import recorded from './recorded.json' with { type: 'json' };
import { answerOf, scopeOf } from './support.ts';

test.each(sample.cases)('answers $source as Jinja2 does', ({ kind, source, error, expect: answer }) => {
  const run = () => (kind === 'expr' ? evaluate : renderText)(source, scopeOf(sample.context));
  if (error) expect(run).toThrow(ExpressionError);
  else expect(run()).toEqual(answer);
});

// Each case is a template and Jinja2's text for it, or null where Jinja2 fails.
test.each(recorded.cases)('renders %j as Jinja2 does', (template, answer) => {
  expect(answerOf(template, recorded.names)).toBe(answer);
});

test('a template, whole or broken off anywhere, gives a text or an error for the user, and changes nothing', () => {
  const names = structuredClone(recorded.names);
  for (const [i, template] of randomTemplates(1, 1500).entries()) {
    const at = i % template.length;
    for (const typed of [template, template.slice(0, at), template.slice(0, at) + template.slice(at + 1)]) {
      expect(() => answerOf(typed, names), typed).not.toThrow();
    }
  }
  expect(names).toEqual(recorded.names);
});
