import { z } from 'zod';
import { parseJson } from '../../actions/extract.ts';
import { digestOf } from '../../core/digest.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { parseOrRefuse } from '../../definition/problems.ts';
import type { AlertSource } from '../../definition/schema/trigger.ts';
import { msg } from '../../text/message.ts';

/** One alert, whoever sent it. */
export interface Alert {
  /** What expressions read as `trigger.alert`. */
  facts: {
    name: string;
    severity: string;
    labels: JsonObject;
    annotations: JsonObject;
    fingerprint: string;
    payload: Json;
  };
  /** Tells one firing of it from the next, if the sender can. */
  start?: string;
  isResolved: boolean;
}

const ALERTS_IN_REQUEST = 5000;

const texts = z.record(z.string(), z.string());
/** A field of a format that is not fixed: it counts where it has the expected shape. */
const word = z
  .union([z.string().min(1), z.number()])
  .transform(String)
  .optional()
  .catch(undefined);
const map = z.record(z.string(), z.json()).catch({});
const reference = z.object({ summary: word }).nullish();

const alertmanager = z.object({
  alerts: z
    .array(z.unknown())
    .max(ALERTS_IN_REQUEST)
    .pipe(
      z.array(
        z.looseObject({
          status: z.enum(['firing', 'resolved']),
          labels: texts,
          annotations: texts.nullish(),
          startsAt: z.string().optional(),
          fingerprint: z.string().optional(),
        }),
      ),
    ),
});

const pagerduty = z.object({ event: z.object({ event_type: z.string(), occurred_at: word }) });
const pagerdutyIncident = z.object({
  event: z.object({
    data: z.object({
      id: z.string(),
      title: word,
      incident_key: word,
      html_url: word,
      urgency: word,
      priority: reference,
      service: reference,
    }),
  }),
});

const generic = z.object({
  name: word,
  title: word,
  severity: word,
  status: word,
  labels: map,
  annotations: map,
  fingerprint: word,
  id: word,
  starts_at: word,
  startsAt: word,
});

const READERS: Record<AlertSource, (payload: Json) => Alert[]> = {
  alertmanager: (payload) =>
    parseOrRefuse(alertmanager, payload).alerts.map((alert) => ({
      facts: {
        name: alert.labels.alertname ?? '',
        severity: alert.labels.severity ?? '',
        labels: alert.labels,
        annotations: alert.annotations ?? {},
        fingerprint: alert.fingerprint || fingerprintOf(alert.labels),
        payload: alert as JsonObject,
      },
      start: instantOf(alert.startsAt),
      isResolved: alert.status === 'resolved',
    })),

  pagerduty(payload) {
    const { event_type: type, occurred_at } = parseOrRefuse(pagerduty, payload).event;
    if (!['incident.triggered', 'incident.reopened', 'incident.resolved'].includes(type)) return [];
    const { data } = parseOrRefuse(pagerdutyIncident, payload).event;
    const { id, title = '', urgency = '', html_url: url = '' } = data;
    const priority = data.priority?.summary ?? '';
    const facts = {
      name: title,
      severity: priority || urgency,
      labels: { service: data.service?.summary ?? '', urgency, priority },
      annotations: { url },
      fingerprint: data.incident_key ?? id,
      payload,
    };
    const start = type === 'incident.reopened' ? `${id} ${instantOf(occurred_at)}` : id;
    return [{ facts, start, isResolved: type === 'incident.resolved' }];
  },

  generic(payload) {
    const { labels, annotations, ...fields } = parseOrRefuse(generic, payload);
    const { status: _, starts_at: __, startsAt: ___, ...lasting } = payload as JsonObject;
    const facts = {
      name: fields.name ?? fields.title ?? '',
      severity: fields.severity ?? '',
      labels,
      annotations,
      fingerprint: fields.fingerprint ?? fields.id ?? fingerprintOf(lasting),
      payload,
    };
    const start = instantOf(fields.starts_at ?? fields.startsAt);
    return [{ facts, start, isResolved: fields.status?.toLowerCase() === 'resolved' }];
  },
};

export function readAlerts(source: AlertSource, body: Buffer): Alert[] {
  return READERS[source](payloadOf(new TextDecoder().decode(body)));
}

/** Long ids keep their digits, as in a step's reply. What that reader won't take is read plainly, to learn why. */
function payloadOf(text: string): Json {
  try {
    return parseJson(text) ?? JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', msg('triggers.notJson', { cause: (error as Error).message }));
  }
}

function fingerprintOf(fields: JsonObject): string {
  return digestOf(Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1))).slice(0, 22);
}

/** Two replicas of a sender may write one time in different zones. */
function instantOf(written: string | undefined): string | undefined {
  const time = /^\d{4}-\d\d-\d\dT/.test(written ?? '') ? Date.parse(written ?? '') : Number.NaN;
  return Number.isNaN(time) ? written : new Date(time).toISOString();
}
