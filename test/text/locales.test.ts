import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { en } from '../../src/text/catalog-en.ts';
import { ja } from '../../src/text/catalog-ja.ts';
import { msg } from '../../src/text/message.ts';
import { nearest } from '../../src/text/nearest.ts';
import { translate } from '../../src/text/translate.ts';

// Japanese has no singular, so `_one` is the only kind of key that it may lack.
const placeholdersByKey = (texts) =>
  Object.fromEntries(
    Object.entries<string>(texts)
      .filter(([key]) => !key.endsWith('_one'))
      .map(([key, text]) => [key, [...new Set(text.match(/(?<=%\{)\w+/g))].sort()]),
  );

describe('locales', () => {
  test.each(Object.keys(en))('%s has the same texts and placeholders in both languages', (area) => {
    expect(placeholdersByKey(ja[area])).toEqual(placeholdersByKey(en[area]));
  });

  test.each([
    ['en', en],
    ['ja', ja],
  ])('every %s file is loaded', (locale, catalog) => {
    expect(readdirSync(`locales/${locale}`)).toEqual(Object.keys(catalog).map((area) => `${area}.json`));
  });

  test("a user's text is placed as it is", () => {
    const first = '$t(core.didYouMean) {{ x }} $& <b> %{second}';
    expect(translate(msg('core.sentences', { first, second: '%{first}' }), 'en')).toBe(`${first} %{first}`);
  });

  test('a message inside a message takes the same language', () => {
    const problem = msg('core.sentences', { first: 'あ。', second: 'い。' });
    expect(translate(msg('core.didYouMean', { problem, suggestion: 'run' }), 'ja')).toMatch(
      /^あ。い。「run」/,
    );
  });
});

test.each([
  ['aprove', 'approve'],
  ['RESTART-WEB', 'restart-web'],
  ['restart', 'restart-web'],
  ['rnu', 'run'],
  ['x', undefined],
  ['banana', undefined],
])('the nearest match of %s is %s', (typed, expected) => {
  expect(nearest(typed, ['approve', 'reject', 'run', 'restart-web'])).toBe(expected);
});
