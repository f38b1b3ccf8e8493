import { z } from 'zod';
import { agent as agentSettings } from '../../../definition/schema/agent.ts';
import { connection as connectionSettings } from '../../../definition/schema/connection.ts';
import { ALERT_SOURCES } from '../../../definition/schema/trigger.ts';
import { OUTCOMES } from '../../../services/triggers/index.ts';
import { runStatus } from './runs.ts';
import { count, named, texts, time, values, warnings } from './values.ts';

const name = z.string();
const [aws, http] = connectionSettings.options;
const awsConnection = aws.extend({ name });
const httpConnection = http
  .omit({ headers: true, secrets: true })
  .extend({ name, header_names: texts, secret_names: texts });

export const connection = named('Connection', z.discriminatedUnion('type', [awsConnection, httpConnection]));
export const savedConnection = z.union(connection.options.map((each) => each.safeExtend({ warnings })));

const outcome = z.enum(OUTCOMES);

const firing = named(
  'Firing',
  z.object({
    at: time,
    label: z.string(),
    outcome,
    reason: z.string().nullable(),
    run: z.object({ id: z.string(), number: count, status: runStatus, url: z.string() }).nullable(),
  }),
);

export const trigger = named(
  'Trigger',
  z.object({
    name,
    type: z.enum(['incident_channel', 'alert', 'schedule']),
    description: z.string().optional(),
    enabled: z.boolean(),
    runbook: z.string().optional(),
    agent: z.string().optional(),
    inputs: values,
    channel: z.string().optional(),
    announce: z.enum(['always', 'on_attention']),
    pattern: z.string().optional().describe('Of an `incident_channel`.'),
    creators: texts.optional().describe('Of an `incident_channel`.'),
    source: z.enum(ALERT_SOURCES).optional().describe('Of an `alert`.'),
    when: z.string().optional().describe('Of an `alert`.'),
    cooldown: z.number().optional().describe('Of an `alert`, in seconds.'),
    hook_url: z.string().optional().describe('Of an `alert`.'),
    cron: z.string().optional().describe('Of a `schedule`.'),
    timezone: z.string().optional().describe('Of a `schedule`.'),
    next_times: z.array(time).optional().describe('Of a `schedule`.'),
    saved_by: z.string(),
    updated_at: time,
    counts: z.partialRecord(outcome, count),
    held_back: count,
    history: z.array(firing),
  }),
);

export const agent = named(
  'Agent',
  agentSettings
    .omit({ secret: true })
    .extend({ name, runbooks: texts, channel: z.string().optional() })
    .extend({ has_secret: z.boolean(), mcp_url: z.string(), created_at: time }),
);

export type Connection = z.output<typeof connection>;
export type Firing = z.output<typeof firing>;
export type Trigger = z.output<typeof trigger>;
export type Agent = z.output<typeof agent>;
