import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { inputs } from './input.ts';
import { cleanupStep, step } from './steps.ts';
import {
  duration,
  expression,
  jsonObject,
  orLeftEmpty,
  recipients,
  slug,
  stepName,
  template,
  text,
} from './values.ts';

const test = z.strictObject({
  name: text(z.string().min(1).max(LIMITS.nameLength)),
  inputs: orLeftEmpty(jsonObject.default({})),
  trigger: jsonObject.optional(),
  mocks: z.record(stepName, z.union([jsonObject, z.array(jsonObject).min(1)])).default({}),
  expect: z
    .strictObject({
      status: z.enum(['completed', 'paused', 'failed']).default('completed'),
      steps: z
        .record(stepName, z.enum(['pending', 'completed', 'failed', 'skipped', 'cancelled']))
        .default({}),
      that: z.union([z.array(expression), expression.transform((one) => [one])]).default([]),
    })
    .prefault({}),
});

export const definition = z.strictObject({
  name: text(z.string().trim().min(1).max(LIMITS.nameLength)),
  slug: slug.optional(),
  description: orLeftEmpty(text(z.string().max(LIMITS.descriptionLength)).default('')),
  tags: orLeftEmpty(
    z
      .array(text(z.string().trim().min(1).max(LIMITS.tagLength)))
      .max(LIMITS.tags)
      .default([]),
  ),
  estimated_minutes: z.number().positive().optional(),
  max_minutes: z.number().positive().max(525_600).optional(),
  knowledge: orLeftEmpty(text(z.string().max(LIMITS.knowledgeLength)).default('')),
  inputs: orLeftEmpty(inputs.default({})),
  callable_only: z.boolean().default(false),
  lock: z
    .strictObject({ key: template, on_conflict: z.enum(['refuse', 'queue']).default('refuse') })
    .optional(),
  on_attention: z
    .strictObject({ after: duration(1, 7 * 86_400), to: recipients.optional(), call: slug.optional() })
    .optional(),
  steps: orLeftEmpty(z.array(step).default([])),
  finally: orLeftEmpty(z.array(cleanupStep).default([])),
  tests: orLeftEmpty(z.array(test).max(LIMITS.tests).default([])),
});

/** A runbook with its defaults filled in and its durations in seconds. */
export type Definition = z.output<typeof definition>;

/** Definitions by slug: a runbook, and those that it can call. */
export type Definitions = Readonly<Record<string, Definition>>;
