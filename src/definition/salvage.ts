import { z } from 'zod';
import { isJsonObject, type JsonObject, mapValues, own } from '../core/json.ts';
import { type Definition, definition } from './schema/definition.ts';
import { setStep } from './schema/plain-steps.ts';
import { STEP_SCHEMAS } from './schema/steps.ts';

/**
 * The parts of a faulty definition that do fit the schema, each at its own path, with blanks for the rest.
 * It lets the other checks run all the same, and is never stored.
 */
export function salvageDefinition(value: unknown): Definition {
  return salvage(definition, value) as Definition;
}

function salvage(schema: z.core.$ZodType, value: unknown): unknown {
  const parsed = z.safeParse(schema, value);
  if (parsed.success) return parsed.data;
  const core = unwrapped(schema);
  const fields = isJsonObject(value) ? value : {};
  if (core instanceof z.ZodDiscriminatedUnion) return salvageStep(fields);
  if (core instanceof z.ZodObject)
    return mapValues(core.shape, (field, key) => salvage(field, own(fields, key)));
  if (core instanceof z.ZodRecord) return mapValues(fields, (item) => salvage(core.valueType, item));
  if (core instanceof z.ZodArray)
    return Array.isArray(value) ? value.map((item) => salvage(core.element, item)) : [];
  if (core instanceof z.ZodString) return typeof value === 'string' ? value : '';
  const leftOut = z.safeParse(schema, undefined);
  return leftOut.success ? leftOut.data : (z.safeParse(schema, 0).data ?? '');
}

/** A step of unknown type keeps its name and its place, as the type with the fewest rules. */
function salvageStep(fields: JsonObject): unknown {
  const schema = typeof fields.type === 'string' ? STEP_SCHEMAS.get(fields.type) : undefined;
  return schema ? salvage(schema, fields) : salvage(setStep, { ...fields, type: 'set' });
}

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPreprocess) return unwrapped(schema.out);
  const isWrapper =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return isWrapper ? unwrapped(schema.unwrap()) : schema;
}
