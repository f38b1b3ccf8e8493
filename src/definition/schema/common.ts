import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { description, duration, expression, jsonObject, stepName } from './values.ts';

export const everyStep = {
  name: stepName,
  description,
  if: expression.optional(),
  skippable: z.boolean().optional(),
  mock: jsonObject.optional(),
};

export const recoverable = {
  ...everyStep,
  on_failure: z.union([z.enum(['stop', 'skip']), z.strictObject({ goto: stepName })]).default('stop'),
};

export const retryable = {
  ...recoverable,
  retries: z.int().min(0).max(LIMITS.retries).default(0),
  retry_delay: duration(0, LIMITS.wait).default(1),
};

export const polling = {
  interval: duration(LIMITS.shortestPollInterval, LIMITS.longestPollInterval).default(10),
  max_wait: duration(1, LIMITS.pollTime).default(600),
};
