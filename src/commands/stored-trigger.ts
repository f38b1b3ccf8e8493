import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import type { JsonObject } from '../core/json.ts';
import { trigger } from '../definition/schema/trigger.ts';

/** A trigger as the API gives it: its settings among its history, and never its secret. */
export type StoredTrigger = JsonObject & { name: string };

const FIELDS = new Set(trigger.options.flatMap(({ shape }) => Object.keys(shape)));

/** One text for one meaning, however it was written: fields in order, and without those at their defaults. */
export function triggerSource(name: string, fields: JsonObject, secretVariable?: string): string {
  const settings = Object.entries(fields).filter(([field]) => FIELDS.has(field) && field !== 'secret');
  const read = (given: object): Record<string, unknown> | undefined => trigger.safeParse(given).data;
  const whole = read(Object.fromEntries(settings)) ?? Object.fromEntries(settings);
  const written = Object.fromEntries(
    Object.entries(whole).filter(
      ([field, value]) => !isDeepStrictEqual(read({ ...whole, [field]: undefined })?.[field], value),
    ),
  );
  return stringify({ trigger: name, ...written, secret_env: secretVariable }, { lineWidth: 0 });
}

/** A file that says nothing of `enabled` does not switch on a trigger that someone has switched off. */
export function withSwitch(body: JsonObject, current: StoredTrigger | undefined): JsonObject {
  return { enabled: current?.enabled ?? true, ...body };
}
