import { z } from 'zod';
import { text, valueName } from './values.ts';

export const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;

const workers = z.enum(['open', 'closed']).default('open');

const awsConnection = z.strictObject({
  type: z.literal('aws'),
  /** Left out, a step's own is used, or else the one that the SDK finds. */
  region: z.string().regex(REGION).optional(),
  role_arn: z
    .string()
    .regex(/^arn:aws[a-z-]*:iam::\d{12}:role\/[\w+=,.@/-]+$/)
    .optional(),
  external_id: text(z.string().min(2).max(1224)).optional(),
  mode: z.enum(['allowlist', 'approved']).default('allowlist'),
  actions: z.array(z.string().min(1)).max(500).default([]),
  workers,
});

const httpConnection = z.strictObject({
  type: z.literal('http'),
  base_url: z.url({ protocol: /^https?$/ }),
  headers: z.record(z.string(), text(z.string())).default({}),
  secrets: z.record(valueName, text(z.string().min(1))).default({}),
  workers,
});

export const connection = z.discriminatedUnion('type', [awsConnection, httpConnection]);

export type AwsConnection = z.output<typeof awsConnection>;
export type HttpConnection = z.output<typeof httpConnection>;
export type Connection = AwsConnection | HttpConnection;

/** A connection as it may be shown: of its headers and secrets, only the names. */
export type ConnectionSummary =
  | AwsConnection
  | (Omit<HttpConnection, 'headers' | 'secrets'> & { header_names: string[]; secret_names: string[] });
