import { z } from 'zod';
import { json, scalar, template, valueName } from './values.ts';

const input = z.strictObject({
  type: z.enum(['string', 'number', 'boolean', 'choice', 'list']).default('string'),
  description: z.string().max(1000).optional(),
  default: json.optional(),
  choices: z.array(scalar).min(1).optional(),
  pattern: z.string().min(1).optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});

/** A question of an `ask` step: an input whose choices may come from a template. */
const field = input.extend({ choices: z.union([z.array(scalar).min(1), template]).optional() });

export const inputs = z.record(valueName, input);
export const fields = z.record(valueName, field);

export type Input = z.output<typeof input>;
export type Inputs = z.output<typeof inputs>;
