import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { everyStep, polling, recoverable, retryable } from './common.ts';
import { fields } from './input.ts';
import {
  approvers,
  duration,
  expression,
  json,
  orLeftEmpty,
  people,
  recipients,
  slug,
  stepName,
  template,
  valueName,
} from './values.ts';

const expiresAfter = duration(1, 30 * 86_400).optional();

export const notifyStep = z.strictObject({
  type: z.literal('notify'),
  ...retryable,
  to: recipients.optional(),
  message: template,
  broadcast: z.boolean().default(false),
  enabled: z.boolean().default(true),
  send_in_test: z.boolean().default(false),
});

export const approvalStep = z.strictObject({
  type: z.literal('approval'),
  ...everyStep,
  approvers: approvers.default({ roles: ['admin', 'editor'], members: [] }),
  message: template.optional(),
  expires_after: expiresAfter,
  on_expiry: z.enum(['reject', 'approve', 'escalate']).default('reject'),
  escalate_to: approvers.optional(),
  quorum: z.int().min(1).max(20).default(1),
  allow_self: z.boolean().default(true),
  restrict_in_test: z.boolean().default(false),
});

export const askStep = z.strictObject({
  type: z.literal('ask'),
  ...recoverable,
  message: template,
  who: people.optional(),
  fields: orLeftEmpty(fields.default({})),
  expires_after: expiresAfter,
});

export const waitStep = z.strictObject({
  type: z.literal('wait'),
  ...retryable,
  duration: duration(0, LIMITS.wait),
  skip_in_test: z.boolean().default(false),
});

export const setStep = z.strictObject({
  type: z.literal('set'),
  ...retryable,
  vars: z.record(valueName, json),
});

export const branchStep = z.strictObject({
  type: z.literal('branch'),
  ...retryable,
  cases: z.array(z.strictObject({ when: expression, goto: stepName })).min(1),
  default: stepName.optional(),
});

export const assertStep = z.strictObject({
  type: z.literal('assert'),
  ...retryable,
  that: expression,
  message: template.optional(),
});

export const waitUntilStep = z.strictObject({
  type: z.literal('wait_until'),
  ...recoverable,
  ...polling,
  poll: stepName,
  until: expression,
});

export const callStep = z.strictObject({
  type: z.literal('call'),
  ...recoverable,
  runbook: slug,
  inputs: orLeftEmpty(z.record(valueName, json).default({})),
  mode: z.enum(['sync', 'async']).default('sync'),
});
