import { z } from 'zod';
import { ROLES } from '../../core/actor.ts';
import { parseDuration } from '../../core/duration.ts';
import type { Json } from '../../core/json.ts';
import { type Message, msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';

/** Options for a refinement whose complaint is one of our texts. */
export function saying(message: Message): { params: { message: Message } } {
  return { params: { message } };
}

export const json: z.ZodType<Json, Json> = z.json();
export const jsonObject = z.record(z.string(), json);
export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export const template = z.string().min(1);
export const expression = z.union([z.string().min(1), z.boolean()]).transform(String);
export const stepName = z
  .string()
  .max(LIMITS.stepNameLength)
  .regex(/^[A-Za-z0-9_-]+$/);
export const valueName = z
  .string()
  .max(64)
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/);
export const slug = z
  .string()
  .max(80)
  .regex(/^[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_-]+$/u);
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
export const recipients = people.extend({ channels: z.array(z.string().min(1)).default([]) });

export type People = z.output<typeof people>;
export type Recipients = z.output<typeof recipients>;
