import { isJsonObject, type Json, type JsonObject, own } from '../../core/json.ts';
import type { Problem } from '../../core/refusal.ts';
import { quoted } from '../../definition/listed.ts';
import type { TriggerSettings } from '../../definition/schema/trigger.ts';
import { referencesOf, type Source } from '../../definition/sources.ts';
import { ExpressionError, type Reference, type Scope } from '../../expression/index.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';

const FIELDS: Record<TriggerSettings['type'], Record<string, string[]>> = {
  incident_channel: { type: [], channel: ['id', 'name'] },
  alert: { type: [], alert: ['name', 'severity', 'labels', 'annotations', 'fingerprint', 'payload'] },
  schedule: { type: [], scheduled_for: [] },
};

/** What a trigger's `when` and `inputs` can read. */
export function scopeOf(trigger: JsonObject, now: number): Scope {
  return { names: { trigger }, now };
}

export function templatesIn(value: Json, path: Source['path']): Source[] {
  if (typeof value === 'string') return [{ kind: 'template', path, text: value }];
  const members = Array.isArray(value)
    ? [...value.entries()]
    : isJsonObject(value)
      ? Object.entries(value)
      : [];
  return members.flatMap(([key, member]) => templatesIn(member, [...path, key]));
}

/** Its syntax, and whether a trigger of this type has the names that it reads. */
export function sourceProblems(type: TriggerSettings['type'], source: Source): Problem[] {
  const { path } = source;
  try {
    const faults = referencesOf(source).flatMap((reference) => nameFault(FIELDS[type], reference) ?? []);
    return faults.map((message) => ({ path, message }));
  } catch (error) {
    if (error instanceof ExpressionError) return [{ path, message: error.reason }];
    throw error;
  }
}

function nameFault(fields: Record<string, string[]>, { path }: Reference): Message | undefined {
  const [root, field, member] = path;
  const members = field === undefined ? [] : own(fields, field);
  if (root === 'trigger' && members && (!member || members.length === 0 || members.includes(member)))
    return undefined;
  const names = Object.entries(fields).flatMap(([name, inner]) =>
    inner.length > 0 ? inner.map((last) => `trigger.${name}.${last}`) : [`trigger.${name}`],
  );
  const name = path.slice(0, root === 'trigger' ? 3 : 2).join('.');
  return withSuggestion(msg('triggers.unknownName', { name: quoted(name), names }), name, names);
}
