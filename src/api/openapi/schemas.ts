import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject, mapValues } from '../../core/json.ts';
import { runbookJsonSchema } from '../../definition/json-schema.ts';
import { definition } from '../../definition/schema/definition.ts';
import { NAMED } from './replies/values.ts';

const COMPONENTS = '#/components/schemas/';

export interface Schemas {
  /** What the converted schemas refer to. */
  components: JsonObject;
  ofReply(schema: z.ZodType): JsonObject;
  /** `name` goes before the names of its parts. */
  ofRequest(schema: z.ZodType, name: string): JsonObject;
}

export function createSchemas(): Schemas {
  const components: JsonObject = {};

  /** Moves a schema's own definitions to the document's. */
  function hoisted({ $schema: _, $defs, definitions, ...schema }: JsonObject, prefix: string): JsonObject {
    const nameOf = (local: string): string => (prefix ? `${prefix}_${local.replace(/^_+/, '')}` : local);
    const relink = (value: Json, keyword?: string): Json => {
      if (keyword === '$ref' && typeof value === 'string')
        return COMPONENTS + nameOf(value.slice(value.lastIndexOf('/') + 1));
      if (Array.isArray(value)) return value.map((item) => relink(item));
      return isJsonObject(value) ? mapValues(value, relink) : value;
    };
    for (const [name, part] of Object.entries($defs ?? definitions ?? {}))
      components[nameOf(name)] = relink(part);
    return mapValues(schema, relink);
  }

  return {
    components,
    ofReply(schema) {
      // Inside a list, a named schema becomes a reference like any other.
      const list = z.toJSONSchema(z.array(schema), { metadata: NAMED, override: withDescription });
      return hoisted(list as JsonObject, '').items as JsonObject;
    },
    ofRequest(schema, name) {
      if (schema !== definition)
        return hoisted(z.toJSONSchema(schema, { io: 'input', override: withRequired }) as JsonObject, name);
      components.Definition = hoisted(runbookJsonSchema(), 'Definition');
      return { $ref: `${COMPONENTS}Definition` };
    },
  };
}

type Override = z.core.ToJSONSchemaParams['override'];

/** Descriptions are kept in zod's own registry, which `metadata` replaces. */
const withDescription: Override = ({ zodSchema, jsonSchema }) => {
  Object.assign(jsonSchema, z.globalRegistry.get(zodSchema));
};

/** zod can't see whether a preprocessed field may be left out. */
const withRequired: Override = ({ zodSchema, jsonSchema }) => {
  if (!(zodSchema instanceof z.ZodObject)) return;
  const fields = Object.entries<z.ZodType>(zodSchema.shape);
  jsonSchema.required = fields.flatMap(([name, field]) => (field.safeParse(undefined).success ? [] : name));
};
