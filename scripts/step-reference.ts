import { runbookJsonSchema } from '../src/definition/json-schema.ts';
import { builtInFields } from '../src/definition/outputs.ts';
import { cleanupStep, STEP_SCHEMAS, type Step } from '../src/definition/schema/steps.ts';
import { sourcesOf } from '../src/definition/sources.ts';

interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
}

const SHARED = ['name', 'description', 'if', 'skippable', 'mock', 'on_failure', 'retries', 'retry_delay'];
const OF_FLEETS =
  ' Only a step with `targets` has `results`, a list that holds each `instance` with its `status` and outputs.';
const MORE_OUTPUT: Record<string, string> = {
  command: OF_FLEETS,
  script: OF_FLEETS,
  ask: ' Also each of its `fields`.',
  call: ' With `sync`, also the variables of the runbook that it called.',
  wait_until: " Also the last poll's output.",
};

const INTRODUCTION = `# Steps

<!-- Made from the schemas and locales/en/fields.json by \`npx tsx scripts/write-reference.ts\`. -->

Each step's fields, defaults and outputs. [Writing runbooks](runbooks.md) shows how they fit together.
A field in _italics_ is a [template](expressions.md). A time is \`45s\`, \`5m\`, \`1h30m\` or a number of seconds,
as the defaults are.`;

/** The text of docs/steps.md. */
export function stepReference(): string {
  const steps = runbookJsonSchema().definitions as Record<string, Schema>;
  const types = [...STEP_SCHEMAS.keys()];
  const sections = [
    INTRODUCTION,
    types.map((type) => `[${type}](#${type})`).join(' · '),
    '## Shared fields',
    table('command', steps.command, SHARED),
    ...types.map((type) => section(type, steps[type])),
  ];
  return `${sections.join('\n\n')}\n`;
}

function section(type: string, schema: Schema): string {
  const { properties = {} } = schema;
  const own = Object.keys(properties).filter((field) => field !== 'type' && !SHARED.includes(field));
  const lacking = SHARED.filter((field) => !(field in properties));
  const inner = (properties.steps ?? properties.branches?.items?.properties?.steps)?.items?.oneOf;
  const notes = [
    properties.type.description,
    lacking.length > 0 && `Of the shared fields it lacks ${listOf(lacking)}.`,
    type === 'aws' && 'It is never tried again by itself, whatever `retries` says. See [AWS](aws.md).',
    inner && `It may hold ${listOf(inner.map(({ $ref = '' }) => $ref.replace(/.*\//, '')))}.`,
    !cleanupStep.options.some(({ shape }) => shape.type.value === type) && "It can't be in `finally`.",
  ];
  const outputs = [
    `Output: ${listOf(builtInFields({ type } as Step))}.`,
    'extract' in properties ? ' Also its extracts.' : '',
    'until' in properties && 'extract' in properties ? ' With `until`, also `polls`.' : '',
    MORE_OUTPUT[type] ?? '',
  ];
  return [`## ${type}`, notes.filter(Boolean).join(' '), table(type, schema, own), outputs.join('')].join(
    '\n\n',
  );
}

function table(type: string, { properties = {}, required = [] }: Schema, fields: string[]): string {
  const rank = (field: string): number => (required.includes(field) ? 0 : isTemplate(type, field) ? 1 : 2);
  const rows = fields
    .toSorted((a, b) => rank(a) - rank(b))
    .map((field) => {
      const schema = properties[field];
      const name = isTemplate(type, field) ? `_\`${field}\`_` : `\`${field}\``;
      return `| ${name} | ${required.includes(field) ? 'required' : defaultOf(schema)} | ${meaningOf(schema)} |`;
    });
  return ['| field | default | meaning |', '| --- | --- | --- |', ...rows].join('\n');
}

function isTemplate(type: string, field: string): boolean {
  const probe = { [field]: 'text', type, cases: [], fields: {} } as unknown as Step;
  return sourcesOf(probe).some(({ kind }) => kind === 'template');
}

function defaultOf({ default: value }: Schema): string {
  const written = typeof value === 'string' ? value : JSON.stringify(value);
  return value === undefined || written === '{}' || written === '[]' ? '' : `\`${written}\``;
}

function meaningOf(schema: Schema): string {
  const { description, minimum, maximum = Number.MAX_SAFE_INTEGER, properties, items } = schema;
  const parts = Object.keys(properties ?? items?.properties ?? {});
  return [
    description?.replace(/\{\{.*?\}\}/g, '`$&`').replace(' _ and -', ' `_` and `-`'),
    schema.enum && `One of ${listOf(schema.enum)}.`,
    maximum < Number.MAX_SAFE_INTEGER && `From ${minimum} to ${maximum}.`,
    parts.length > 0 && `${items ? 'Each has' : 'It has'} ${listOf(parts)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function listOf(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(', ');
}
