import { z } from 'zod';
import { msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';
import { normalSlug } from '../slug.ts';
import { description, duration, expression, json, orLeftEmpty, saying, text, valueName } from './values.ts';

export const ALERT_SOURCES = ['alertmanager', 'pagerduty', 'generic'] as const;

const LONGEST_COOLDOWN = 7 * 86_400;
/** What a regular expression has, and a channel's name has not. */
const REGULAR_EXPRESSION = /[\^$[\]\\|{}]|\.[*+]/;

function words(most: number): z.ZodType<string> {
  return text(z.string().trim().min(1).max(most));
}

export const runbookName = words(LIMITS.slugLength).transform(normalSlug);
/** `#ops`, a channel's id, either of them after `slack:` or `teams:`, or `console`. */
export const channelName = words(300);
/** Left out, the stored one is kept. */
export const secret = orLeftEmpty(words(1000).optional());

const everyTrigger = {
  description,
  enabled: z.boolean().default(true),
  inputs: orLeftEmpty(z.record(valueName, json).default({})),
  channel: channelName.optional(),
  announce: z.enum(['always', 'on_attention']).default('always'),
};

const policy = { runbook: runbookName.optional(), agent: words(64).optional(), ...everyTrigger };

const incidentChannel = z.strictObject({
  type: z.literal('incident_channel'),
  pattern: words(200).refine(
    (pattern) => !REGULAR_EXPRESSION.test(pattern),
    saying(msg('triggers.badPattern')),
  ),
  creators: orLeftEmpty(z.array(words(300)).max(100).default([])),
  ...policy,
});

const alert = z.strictObject({
  type: z.literal('alert'),
  source: z.enum(ALERT_SOURCES),
  secret,
  when: expression.optional(),
  cooldown: duration(0, LONGEST_COOLDOWN).default(0),
  ...policy,
});

const schedule = z.strictObject({
  type: z.literal('schedule'),
  cron: words(200),
  timezone: words(100).default('UTC'),
  runbook: runbookName,
  ...everyTrigger,
});

export const trigger = z.discriminatedUnion('type', [incidentChannel, alert, schedule]);

type IncidentPolicy = z.output<typeof incidentChannel>;
type AlertPolicy = Omit<z.output<typeof alert>, 'secret'>;
export type Schedule = z.output<typeof schedule>;
export type AlertSource = AlertPolicy['source'];

/** A trigger as it may be shown: without its secret. */
export type TriggerSettings = IncidentPolicy | AlertPolicy | Schedule;

export function agentOf(settings: TriggerSettings): string | undefined {
  return settings.type === 'schedule' ? undefined : settings.agent;
}
