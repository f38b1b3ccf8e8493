import { asText, isJsonObject } from '../../../core/json.ts';
import type { Step } from '../../../definition/schema/steps.ts';
import { duration } from '../../lib/format.ts';

/** These have places of their own on the page, or matter only in the editor. */
const SHOWN_ELSEWHERE = new Set([
  'name',
  'type',
  'description',
  'connection',
  'timeout',
  'retries',
  'retry_delay',
  'on_failure',
  'mock',
  'run',
  'code',
  'method',
  'url',
  'action',
  'message',
  'cases',
  'runbook',
  'steps',
  'finally',
  'branches',
]);
const PEOPLE = ['approvers', 'escalate_to', 'who', 'to'];
const DURATIONS = ['duration', 'interval', 'max_wait', 'expires_after'];
const POLLING = ['interval', 'max_wait'];
const FLEET = ['max_concurrency', 'max_errors'];

/** What a step runs, sends or says. */
export function codeOf(step: Step): string | undefined {
  switch (step.type) {
    case 'command':
      return step.run;
    case 'script':
      return step.code;
    case 'http':
      return `${step.method} ${step.url}`;
    case 'aws':
      return step.action;
    case 'branch':
      return step.cases.map(({ when, goto }) => `${when} → ${goto}`).join('\n');
    default:
      return 'message' in step ? step.message : undefined;
  }
}

/** Its other fields, under the names that they have in YAML, without those that say nothing. */
export function settingsOf(step: Step): object {
  const idle = [...('until' in step ? [] : POLLING), ...('targets' in step ? [] : FLEET)];
  return Object.fromEntries(
    Object.entries(step)
      .filter(
        ([field, value]) => !SHOWN_ELSEWHERE.has(field) && !idle.includes(field) && isTelling(field, value),
      )
      .map(([field, value]) => [field, readable(field, value)]),
  );
}

function isTelling(field: string, value: unknown): boolean {
  // These are on unless someone turns them off, and every other switch is off.
  if (typeof value === 'boolean')
    return value !== ['enabled', 'allow_self', 'fail_fast'].includes(field) || field === 'skippable';
  return typeof value !== 'object' || Object.keys(value ?? {}).length > 0;
}

function readable(field: string, value: unknown): unknown {
  if (DURATIONS.includes(field)) return duration(Number(value));
  if (!isJsonObject(value)) return value;
  if (PEOPLE.includes(field)) return Object.values(value).flat().join(', ');
  return Object.entries(value)
    .map(([name, item]) => `${name}: ${asText(item)}`)
    .join('\n');
}
