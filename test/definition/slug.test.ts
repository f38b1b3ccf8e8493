import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slug } from '../../src/definition/schema/values.ts';
import { normalSlug, slugFromName } from '../../src/definition/slug.ts';

test.each([
  ['Restart the web tier!', 'restart-the-web-tier'],
  ['ＤＢ　フェイルオーバー（本番）', 'db-フェイルオーバー-本番'],
  ['⚠️ Café', 'café'],
  ['🔥', 'runbook'],
])('the slug of %s is %s', (name, expected) => {
  expect(slugFromName(name)).toBe(expected);
});

test('any name gives a valid slug that typing leaves as it is', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 255, size: 'max' }), (name) => {
      expect(slug.parse(normalSlug(slugFromName(name)))).toBe(slugFromName(name));
    }),
    { seed: 1 },
  );
});
