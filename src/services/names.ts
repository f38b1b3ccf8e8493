import { z } from 'zod';
import { parseOrRefuse } from '../definition/problems.ts';
import { saying } from '../definition/schema/values.ts';
import { msg } from '../text/message.ts';

const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,63}$/u;

/** Of a connection or a token. It has no `@`, so a program is never taken for a person. */
export const plainName = z.string().refine((name) => NAME.test(name), saying(msg('services.badName')));

/** Checks a value that came by itself, and reports a problem under this field's name. */
export function parseField<Value>(field: string, schema: z.ZodType<Value>, value: unknown): Value {
  return parseOrRefuse(z.record(z.string(), schema), { [field]: value })[field] as Value;
}

export function normalEmail(typed: string): string {
  return typed.trim().toLowerCase();
}
