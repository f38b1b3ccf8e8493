import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { json, orLeftEmpty, scalar, template, text, valueName } from './values.ts';

const input = z.strictObject({
  type: z.enum(['string', 'number', 'boolean', 'choice', 'list']).default('string'),
  description: orLeftEmpty(text(z.string().max(1000)).optional()),
  default: json.optional(),
  choices: z.array(scalar).min(1).optional(),
  pattern: z.string().min(1).max(LIMITS.patternLength).optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});

/** A question of an `ask` step: an input whose choices may come from a template. */
const field = input.extend({ choices: z.union([z.array(scalar).min(1), template]).optional() });

export const inputs = z.record(valueName, orLeftEmpty(input.prefault({})));
export const fields = z.record(valueName, orLeftEmpty(field.prefault({})));

export type Input = z.output<typeof input>;
export type Inputs = z.output<typeof inputs>;
