import { z } from 'zod';
import { ROLES } from '../../core/actor.ts';
import { parseDuration } from '../../core/duration.ts';
import type { Json } from '../../core/json.ts';
import { type Message, type MessageKey, msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';

/** Options for a refinement whose complaint is one of our texts. */
export function saying(message: Message): { params: { message: Message } } {
  return { params: { message } };
}

const STEP_NAME = /^[A-Za-z0-9_-]+$/;
export const VALUE_NAME = /^[A-Za-z_][A-Za-z0-9_]*$/;
const SLUG = /^[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_-]+$/u;

/** What to say in place of a regular expression, by zod's spelling of it. */
export const PATTERN_TEXTS: ReadonlyMap<string | undefined, MessageKey> = new Map([
  [String(STEP_NAME), 'definition.badStepName'],
  [String(VALUE_NAME), 'definition.badValueName'],
  [String(SLUG), 'definition.badSlug'],
]);

/** YAML reads `name: 2027` as a number and `run: true` as a boolean; where text is wanted, they are text. */
export function text(schema: z.ZodString): z.ZodType<string> {
  return z.preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    schema,
  );
}

/** YAML reads a key with nothing after it as null. Never for a field whose absence would open a gate. */
export function orLeftEmpty<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess((value) => value ?? undefined, schema);
}

export const json: z.ZodType<Json, Json> = z.json();
export const jsonObject = z.record(z.string(), json);
export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export const template = text(z.string().min(1));
export const expression = z.union([z.string().min(1), z.boolean()]).transform(String);
export const stepName = text(z.string().max(LIMITS.stepNameLength).regex(STEP_NAME));
export const valueName = z.string().max(64).regex(VALUE_NAME);
export const slug = text(z.string().max(LIMITS.slugLength).regex(SLUG));
export const description = orLeftEmpty(text(z.string().max(LIMITS.descriptionLength)).optional());
export const email = z.string().trim().toLowerCase().pipe(z.email());

/** Written as `45s`, `1h30m` or a number; read as seconds. */
export function duration(min: number, max: number): z.ZodType<number, string | number> {
  return z.union([z.string(), z.number()]).transform((written, context) => {
    const seconds = parseDuration(written);
    if (seconds !== undefined && seconds >= min && seconds <= max) return seconds;
    const message =
      seconds === undefined
        ? msg('definition.notDuration', { written })
        : msg('definition.durationOutOfRange', { seconds, min, max });
    context.issues.push({ code: 'custom', input: written, ...saying(message) });
    return z.NEVER;
  });
}

export const people = z.strictObject({
  roles: z.array(z.enum(ROLES)).default([]),
  members: z.array(email).default([]),
});
export const approvers = people.extend({ roles: z.array(z.enum(['admin', 'editor'])).default([]) });
export const recipients = people.extend({ channels: z.array(text(z.string().min(1))).default([]) });

export type People = z.output<typeof people>;
export type Recipients = z.output<typeof recipients>;
