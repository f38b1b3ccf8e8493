import type { Trigger } from '../../../../api/openapi/replies/integrations.ts';
import { newPair, type Pair, recordOf } from '../parts/pairs.tsx';
import { listed, optional, required } from '../parts/typed.ts';

type Typed = 'name' | 'description' | 'runbook' | 'agent' | 'channel';
type TypedByKind = 'pattern' | 'creators' | 'secret' | 'when' | 'cooldown' | 'cron' | 'timezone';

export interface Values
  extends Record<Typed | TypedByKind, string>,
    Required<Pick<Trigger, 'type' | 'enabled' | 'announce' | 'source'>> {
  target: 'runbook' | 'agent';
  inputs: Pair[];
}

export function valuesOf(trigger: Partial<Trigger> = {}): Values {
  return {
    name: trigger.name ?? '',
    type: trigger.type ?? 'schedule',
    description: trigger.description ?? '',
    enabled: trigger.enabled ?? true,
    target: trigger.agent ? 'agent' : 'runbook',
    runbook: trigger.runbook ?? '',
    agent: trigger.agent ?? '',
    inputs: Object.entries(trigger.inputs ?? {}).map(([name, value]) => newPair(name, textOf(value))),
    channel: trigger.channel ?? '',
    announce: trigger.announce ?? 'always',
    pattern: trigger.pattern ?? '',
    creators: trigger.creators?.join(', ') ?? '',
    source: trigger.source ?? 'alertmanager',
    secret: '',
    when: trigger.when ?? '',
    cooldown: trigger.cooldown ? durationText(trigger.cooldown) : '',
    cron: trigger.cron ?? '',
    timezone: trigger.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
}

export function targetOf({ type, target }: Values): Values['target'] {
  return type === 'schedule' ? 'runbook' : target;
}

export function bodyOf(values: Values, before?: Trigger): object {
  const { type, enabled, announce } = values;
  const target = targetOf(values);
  const stored = new Map(Object.entries(before?.inputs ?? {}));
  // An input that wasn't touched keeps its type.
  const inputOf = ({ name, value }: Pair): unknown =>
    stored.has(name) && textOf(stored.get(name)) === value ? stored.get(name) : value;
  return {
    type,
    ...fieldsOfKind(values),
    [target]: required(target, values[target]),
    inputs: target === 'runbook' ? recordOf('inputs', values.inputs, inputOf) : {},
    description: optional(values.description),
    channel: optional(values.channel),
    announce,
    enabled,
  };
}

function fieldsOfKind({ type, source, ...typed }: Values): object {
  switch (type) {
    case 'schedule':
      return { cron: required('cron', typed.cron), timezone: optional(typed.timezone) };
    case 'incident_channel':
      return { pattern: required('pattern', typed.pattern), creators: listed(typed.creators) };
    case 'alert':
      return {
        source,
        secret: optional(typed.secret),
        when: optional(typed.when),
        cooldown: optional(typed.cooldown),
      };
  }
}

function textOf(value: unknown): string {
  return Array.isArray(value) ? value.join(', ') : String(value);
}

function durationText(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600}h`;
  return seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
}
