import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDocuments } from '../../src/definition/read.ts';
import { connection } from '../../src/definition/schema/connection.ts';
import { definition } from '../../src/definition/schema/definition.ts';
import { STEP_SCHEMAS } from '../../src/definition/schema/steps.ts';
import { referencesOf, sourcesOf } from '../../src/definition/sources.ts';
import { withInnerSteps } from '../../src/definition/tree.ts';
import { complaints } from '../simulation/support.ts';

const pages = [
  ...readdirSync('.').filter((file) => file.endsWith('.md')),
  ...readdirSync('docs').map((file) => `docs/${file}`),
].filter((file) => file.endsWith('.md'));

const snippets = pages.flatMap((page) => {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^ *```ya?ml\n(.*?)^ *```/gms)].flatMap(({ 1: code, index }) => {
    const place = `${page}:${text.slice(0, index).split('\n').length}`;
    return readDocuments(code).map(({ value }): [string, any] => [place, value]);
  });
});

const hasOnly = (fields: object, value: object) => Object.keys(value).every((key) => key in fields);
const STEP_FIELDS = Object.assign({}, ...[...STEP_SCHEMAS.values()].map(({ shape }) => shape));
const isRunbook = (value) =>
  Array.isArray(value) ? value[0].type : 'steps' in value && !('runs-on' in value);

test.each(snippets.filter(([, value]) => isRunbook(value)))(
  'the steps at %s are valid, and pass their tests',
  async (_, value) => {
    const runbook = { name: 'Snippet', ...(Array.isArray(value) ? { steps: value } : value) };
    // A list of steps has no place to declare the inputs that it reads.
    if (Array.isArray(value)) {
      const sources = withInnerSteps(definition.parse(runbook).steps).flatMap(sourcesOf);
      const inputs = sources.flatMap(referencesOf).filter(({ path }) => path[0] === 'inputs');
      runbook.inputs = Object.fromEntries(inputs.map(({ path }) => [path[1], {}]));
    }
    expect(await complaints({ snippet: runbook })).toEqual([]);
  },
);

test.each(snippets.filter(([, value]) => ['aws', 'http'].includes(value.type) && !value.name))(
  'the connection at %s is valid',
  (_, value) => {
    expect(connection.safeParse(value).error).toBeUndefined();
  },
);

test.each(snippets.filter(([, value]) => !isRunbook(value) && hasOnly(STEP_FIELDS, value)))(
  'the fields of a step at %s are valid',
  (_, value) => {
    for (const [field, written] of Object.entries(value)) {
      const owners = [...STEP_SCHEMAS].filter(([, { shape }]) => shape[field]?.safeParse(written).success);
      expect(owners, field).not.toHaveLength(0);
      expect(() =>
        sourcesOf({ [field]: written, type: owners[0][0] } as any).map(referencesOf),
      ).not.toThrow();
    }
  },
);
