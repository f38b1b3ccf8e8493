import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { awsStep, commandStep, httpStep, scriptStep } from './action-steps.ts';
import { recoverable } from './common.ts';
import {
  approvalStep,
  askStep,
  assertStep,
  branchStep,
  callStep,
  notifyStep,
  setStep,
  waitStep,
  waitUntilStep,
} from './plain-steps.ts';
import { duration, expression, json, stepName, template } from './values.ts';

const anywhere = [commandStep, scriptStep, httpStep, notifyStep] as const;
const inLoops = [...anywhere, awsStep, setStep, branchStep, assertStep, callStep] as const;
const loopSteps = z.array(z.discriminatedUnion('type', inLoops));
const branchSteps = z.array(z.discriminatedUnion('type', [...anywhere, waitStep, waitUntilStep]));

const retryLoopStep = z.strictObject({
  type: z.literal('retry_loop'),
  ...recoverable,
  until: expression,
  max_attempts: z.int().min(1).max(LIMITS.loopAttempts).default(3),
  interval: duration(0, LIMITS.estimatedTime).default(5),
  steps: loopSteps.min(1),
});

const forEachStep = z.strictObject({
  type: z.literal('for_each'),
  ...recoverable,
  items: z.union([z.array(json), template]),
  max_items: z.int().min(1).max(LIMITS.items).optional(),
  steps: loopSteps.min(1),
  collect: expression.optional(),
  finally: loopSteps.default([]),
});

const parallelStep = z.strictObject({
  type: z.literal('parallel'),
  ...recoverable,
  branches: z
    .array(z.strictObject({ name: stepName, steps: branchSteps.min(1) }))
    .min(1)
    .max(LIMITS.branches),
  fail_fast: z.boolean().default(true),
});

const unattended = [...inLoops, waitStep, waitUntilStep, retryLoopStep, forEachStep, parallelStep] as const;

/** Clean-up never waits for a person. */
export const cleanupStep = z.discriminatedUnion('type', unattended);
export const step = z.discriminatedUnion('type', [...unattended, approvalStep, askStep]);

export const STEP_SCHEMAS: ReadonlyMap<string, z.ZodObject> = new Map(
  step.options.map((schema) => [schema.shape.type.value, schema]),
);

export type Step = z.output<typeof step>;
export type StepType = Step['type'];
export type StepOf<Type extends StepType> = Extract<Step, { type: Type }>;
export type ActionStep = StepOf<'command' | 'script' | 'http' | 'aws'>;
