import { describe, expect, test } from 'vitest';
import { stepsOf } from '../../src/definition/reach.ts';
import { definition } from '../../src/definition/schema/definition.ts';
import { STEP_SCHEMAS } from '../../src/definition/schema/steps.ts';
import { complaints } from '../simulation/support.ts';
import { EXAMPLES } from './files.ts';

describe.each(Object.entries(EXAMPLES))('%s', (slug, example) => {
  test('is valid, and passes its own tests alone and beside the others', async () => {
    expect(example.slug).toBe(slug);
    expect(example.tests).not.toHaveLength(0);
    expect(await complaints({ [slug]: example })).toEqual([]);
    expect(await complaints({ [slug]: example, ...EXAMPLES })).toEqual([]);
  });
});

test('the examples use every type of step', () => {
  const steps = Object.values(EXAMPLES).flatMap((example) => stepsOf(definition.parse(example)));
  expect(new Set(steps.map(({ type }) => type))).toEqual(new Set(STEP_SCHEMAS.keys()));
});
