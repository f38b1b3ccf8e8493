import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { polling, retryable } from './common.ts';
import {
  duration,
  expression,
  json,
  jsonObject,
  orLeftEmpty,
  scalar,
  template,
  text,
  valueName,
} from './values.ts';

const scalarOrList = z.union([scalar, z.array(scalar)]);
const extract = orLeftEmpty(z.record(valueName, z.string().min(1)).default({}));

const method = z.preprocess(
  (value) => (typeof value === 'string' ? value.toUpperCase() : value),
  z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']),
);

const targets = z.strictObject({
  ids: z.union([z.array(template).min(1), template]).optional(),
  tags: z.record(z.string().min(1), scalarOrList).optional(),
});

const onInstances = {
  ...retryable,
  connection: template,
  instance: template.optional(),
  targets: targets.optional(),
  max_concurrency: z.int().min(1).max(50).default(1),
  max_errors: z.int().min(0).default(0),
  env: orLeftEmpty(z.record(z.string(), scalar).default({})),
  ok_exit_codes: z.array(z.int()).min(1).default([0]),
  extract,
  // The operator sets the ceiling, so it is checked apart from the schema.
  timeout: duration(LIMITS.shortestCommandTimeout, 172_800).default(LIMITS.timeout),
};

const request = {
  ...retryable,
  ...polling,
  until: expression.optional(),
  extract,
  idempotent: z.boolean().default(false),
  send_in_test: z.boolean().default(false),
  timeout: duration(1, LIMITS.timeout).default(30),
};

export const commandStep = z.strictObject({
  type: z.literal('command'),
  ...onInstances,
  run: text(z.string().min(1)),
});

export const scriptStep = z.strictObject({
  type: z.literal('script'),
  ...onInstances,
  language: z.enum(['bash', 'python', 'powershell', 'ruby']),
  code: text(z.string().min(1)),
});

export const httpStep = z.strictObject({
  type: z.literal('http'),
  ...request,
  method: method.default('GET'),
  url: template,
  connection: template.optional(),
  query: orLeftEmpty(z.record(z.string(), scalarOrList).default({})),
  headers: orLeftEmpty(z.record(z.string(), scalar).default({})),
  body: json.optional(),
  ok_statuses: z.array(z.int().min(200).max(599)).default([]),
});

export const awsStep = z.strictObject({
  type: z.literal('aws'),
  ...request,
  connection: template,
  action: z.string().min(1),
  params: z.union([jsonObject, template]).default({}),
  region: template.optional(),
  declare: z.array(z.string().min(1)).default([]),
  paginate: z.boolean().default(false),
});
