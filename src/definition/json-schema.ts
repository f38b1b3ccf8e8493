import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject, mapValues } from '../core/json.ts';
import { type Locale, translate } from '../text/translate.ts';
import { fieldTexts } from './field-texts.ts';
import { definition } from './schema/definition.ts';
import { STEP_SCHEMAS } from './schema/steps.ts';

/** A runbook as people write it, for editors. Each type of step is under `definitions`, by its name. */
export function runbookJsonSchema(locale: Locale = 'en'): JsonObject {
  const metadata = z.registry<{ id: string }>();
  for (const [id, schema] of STEP_SCHEMAS) metadata.add(schema, { id });
  // Draft 7 is the newest that editors support in full.
  const schema = z.toJSONSchema(definition, {
    io: 'input',
    target: 'draft-7',
    metadata,
    override: asWritten,
  });
  return described(schema as JsonObject, 'runbook', locale);
}

/** zod can't see what a preprocessor accepts, and leaves out the default of a value that it transforms. */
const asWritten: z.core.ToJSONSchemaParams['override'] = ({ zodSchema, jsonSchema }) => {
  if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
  if (zodSchema instanceof z.ZodObject) {
    const { shape } = zodSchema;
    const required = Object.keys(shape).filter((field) => !shape[field].safeParse(undefined).success);
    if (required.length > 0) jsonSchema.required = required;
  }
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)) return;
  const preprocess = zodSchema.in;
  const more = [
    ...(preprocess.parse(1) === '1' ? ['number'] : []),
    ...(preprocess.parse(null) === undefined ? ['null'] : []),
  ];
  if (jsonSchema.type && more.length > 0)
    Object.assign(jsonSchema, { type: [jsonSchema.type, more].flat(2) });
};

function described(schema: JsonObject, holder: string, locale: Locale): JsonObject {
  const visit = (value: Json, owner: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, owner));
    return isJsonObject(value) ? described(value, owner, locale) : value;
  };
  const describeField = (value: Json, field: string): Json => {
    const { label, help } = fieldTexts(holder, field);
    const texts = { title: translate(label, locale), description: translate(help, locale) };
    return { ...texts, ...(isJsonObject(value) && described(value, field, locale)) };
  };
  return mapValues(schema, (value, keyword) => {
    if (keyword === 'properties' && isJsonObject(value)) return mapValues(value, describeField);
    return keyword === 'definitions' && isJsonObject(value) ? mapValues(value, visit) : visit(value, holder);
  });
}
