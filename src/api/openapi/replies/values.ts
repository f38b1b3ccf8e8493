import { z } from 'zod';
import type { JsonObject } from '../../../core/json.ts';

/** Schemas that the document names, so that generated clients name them too. */
export const NAMED = z.registry<{ id: string }>();

export function named<Schema extends z.ZodType>(id: string, schema: Schema): Schema {
  NAMED.add(schema, { id });
  return schema;
}

/** For a part that the document describes loosely, and whose type our own code knows. */
export function knownAs<Type>(schema: z.ZodType): z.ZodType<Type> {
  return schema as z.ZodType<Type>;
}

export const time = z.iso.datetime();
export const count = z.int().min(0);
export const texts = z.array(z.string());
export const values = knownAs<JsonObject>(z.record(z.string(), z.unknown()));

const fieldProblem = named(
  'FieldProblem',
  z.object({ path: z.string(), message: z.string(), line: count.optional(), column: count.optional() }),
);
export const warnings = z.array(fieldProblem);

export const problem = named(
  'Problem',
  z.object({
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Names the text of `detail`, in any language.'),
    detail: z.string(),
    errors: z.array(fieldProblem).optional(),
  }),
);

export function page<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe('The `cursor` of the next page.'),
  });
}
