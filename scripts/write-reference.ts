import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { runbookJsonSchema } from '../src/definition/json-schema.ts';
import { stepReference } from './step-reference.ts';

const files = {
  'runbook.schema.json': JSON.stringify(runbookJsonSchema()),
  'docs/steps.md': stepReference(),
};
for (const [path, text] of Object.entries(files)) writeFileSync(path, text);
execFileSync('npx', ['biome', 'format', '--write', ...Object.keys(files)], { stdio: 'inherit' });
