import { expect, test } from 'vitest';
import {
  evaluate,
  fillPlaceholders,
  renderParts,
  renderText,
  renderValue,
  usesPlaceholder,
} from '../../src/expression/index.ts';
import { scopeOf } from './support.ts';

const placeholders = { item: 'web-1', index: '0' };
const scope = scopeOf({ item: 'web-1', index: 0, ctx: { text: '{item}' } }, placeholders);

test('placeholders in the text of a template are values', () => {
  expect(renderParts('/{item}/{other}/${item}', scope)).toEqual([
    { text: '/', literal: true },
    { text: 'web-1', literal: false },
    { text: '/{other}/${item}', literal: true },
  ]);
});

test("placeholders are replaced in a template's string literals, and never in a value or a bare expression", () => {
  expect(renderText("{{ '{index}:{item}' ~ ctx.text }}", scope)).toBe('0:web-1{item}');
  expect(evaluate("'{item}'", scope)).toBe('{item}');
});

test('an item is never read as a template, a placeholder or a pattern', () => {
  const item = "' ~ {{ 6 * 7 }} {index} $&";
  expect(renderText("{item}|{{ '{item}' }}", scopeOf({}, { item, index: '0' }))).toBe(`${item}|${item}`);
  expect(fillPlaceholders('{item}', { item, index: '0' })).toBe(item);
});

test('a string that is only a placeholder keeps the type of its value', () => {
  const inRound = scopeOf({ item: { id: 1 }, index: 3 }, { item: '{"id":1}', index: '3' });
  expect(renderValue(['{item}', '{index}', '#{index}'], inRound)).toEqual([{ id: 1 }, 3, '#3']);
  expect(renderValue('{item}', scopeOf({ item: 1 }))).toBe('{item}');
});

test.each([
  ['echo {item} {index}', 'echo web-1 0', true],
  ['{"n":{index},"host":{item}}', '{"n":0,"host":web-1}', true],
  ['echo ${item} {{item}} {{ item }}', 'echo ${item} {{item}} {{ item }}', false],
  ['{constructor} {items}', '{constructor} {items}', false],
])('the script %s becomes %s', (script, filled, usesItem) => {
  expect(fillPlaceholders(script, placeholders)).toBe(filled);
  expect(usesPlaceholder(script, 'item')).toBe(usesItem);
});
