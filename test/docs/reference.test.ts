import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { stepReference } from '../../scripts/step-reference.ts';
import { runbookJsonSchema } from '../../src/definition/json-schema.ts';
import { en } from '../../src/text/catalog-en.ts';
import { EXAMPLES } from '../examples/files.ts';

const MEND = 'Run `npx tsx scripts/write-reference.ts`.';
const published = readFileSync('runbook.schema.json', 'utf8');

test('the reference of steps is current', () => {
  const withoutPadding = (text: string) => text.replace(/([ -])\1+/g, '$1');
  expect(withoutPadding(readFileSync('docs/steps.md', 'utf8')), MEND).toBe(withoutPadding(stepReference()));
});

describe('the JSON Schema', () => {
  const validate = new Ajv({ strictTypes: false, validateFormats: false }).compile(JSON.parse(published));

  test('is current', () => {
    expect(JSON.parse(published), MEND).toEqual(runbookJsonSchema());
  });

  test.each(Object.keys(EXAMPLES))('accepts %s', (slug) => {
    expect(validate(EXAMPLES[slug]), JSON.stringify(validate.errors)).toBe(true);
  });

  test('accepts a number as text, and a field that is left empty', () => {
    expect(validate({ name: 2027, description: null, inputs: { host: null } })).toBe(true);
  });

  test.each([
    { type: 'wait', duration: 1, timeout: 5 },
    { type: 'for_each', steps: [{ name: 'b', type: 'set', vars: {} }] },
    { type: 'for_each', items: [1], steps: [{ name: 'b', type: 'approval' }] },
  ])('refuses the step %j', (step) => {
    expect(validate({ name: 'A', steps: [{ name: 'a', ...step }] })).toBe(false);
  });

  test('uses every text for fields', () => {
    expect(Object.values(en.fields).filter((text) => !published.includes(JSON.stringify(text)))).toEqual([]);
  });

  test('can be had in Japanese', () => {
    expect(runbookJsonSchema('ja')).toMatchObject({ properties: { name: { title: '名前' } } });
  });
});
