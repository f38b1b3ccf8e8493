import { describe, expect, test } from 'vitest';
import { fieldTexts } from '../../src/definition/field-texts.ts';
import { definition } from '../../src/definition/schema/definition.ts';
import { completeName, siblingSteps } from '../../src/web/pages/editor/checking/completions.ts';
import { examine } from '../../src/web/pages/editor/checking/examine.ts';
import { ANY, objectShape, type Shape } from '../../src/web/pages/editor/form/shape.ts';
import { numberFrom, scalarFrom, scalarText } from '../../src/web/pages/editor/form/typed.ts';

const TEXT = `name: A
inputs: { host: {} }
steps:
  - { name: fetch, type: http, url: "https://example.com", extract: { size: $.size } }
  - { name: keep, type: set, vars: { total: 1 } }
  - name: again
    type: retry_loop
    until: "true"
    steps: [{ name: inner, type: call, runbook: other }]
  - { name: last, type: notify, message: Done }
`;
const ALONE = { callees: {}, maxCommandTimeoutSeconds: 300, locale: 'en' } as const;
const outline = examine(TEXT, ALONE).outline!;

test('every field of the schema has a form and a label', () => {
  const walk = (shape: Shape, owner: string): string[] => {
    if (shape === ANY) return [];
    if (shape.kind === 'steps') return [...shape.types].flatMap(([type, step]) => walk(step, type));
    if (shape.kind === 'either') return shape.options.flatMap((option) => walk(option, owner));
    if (shape.kind !== 'object') return 'item' in shape ? walk(shape.item, owner) : [];
    return Object.entries(shape.fields).flatMap(([name, field]) => [
      fieldTexts(owner, name).label.key,
      ...walk(field.shape, name),
    ]);
  };
  expect(walk(objectShape(definition), 'runbook')).toEqual(
    expect.arrayContaining(['fields.quorumLabel', 'fields.whenLabel']),
  );
});

test('typed values keep their type, and half a number stays as typed', () => {
  expect(['5', '"5"', 'true', '007', '1.', '"a"'].map(scalarFrom)).toEqual([
    5,
    '5',
    true,
    '007',
    '1.',
    '"a"',
  ]);
  expect(['5', 5, 'a'].map(scalarText)).toEqual(['"5"', '5', 'a']);
  expect(['１５', '-', '1.0'].map(numberFrom)).toEqual([15, '-', '1.0']);
});

describe('completion', () => {
  test.each([
    ['{{ st', ['steps', 3, 'message'], ['steps.']],
    ['steps.', ['steps', 2, 'if'], ['fetch.', 'keep.']],
    ['steps.', ['steps', 2, 'until'], ['fetch.', 'keep.', 'again.', 'inner.']],
    ['1 < steps.fetch.s', ['steps', 1, 'if'], ['size', 'status', 'status_code']],
    ['ctx.', ['steps', 0, 'if'], []],
    ['ctx.', ['steps', 3, 'if'], ['total']],
    ['inputs.', ['lock', 'key'], ['host']],
    ['constructor.', ['steps', 3, 'if'], []],
  ])('of %j at %j', (before, field, expected) => {
    expect(completeName(before, outline, field)?.options.map(({ value }) => value)).toEqual(expected);
  });

  test('offers a jump the other steps of its own list', () => {
    expect(siblingSteps(outline, ['steps', 1, 'on_failure', 'goto']).map(({ value }) => value)).toEqual([
      'fetch',
      'again',
      'last',
    ]);
  });
});

test('a call is judged only once its runbook has loaded', () => {
  const known = { ...ALONE, runbookSlugs: ['other'] };
  const paths = (surroundings: Parameters<typeof examine>[1]) =>
    examine(TEXT, surroundings).findings.map(({ path }) => path);
  expect(examine(TEXT, known)).toMatchObject({ findings: [], callees: ['other'] });
  expect(paths({ ...known, callees: { other: { name: 'B', inputs: { id: {} } } } })).toEqual([
    'steps[2].steps[0].inputs.id',
  ]);
  expect(paths({ ...known, runbookSlugs: [] })).toEqual(['steps[2].steps[0].runbook']);
});
