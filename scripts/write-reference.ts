import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { runbookJsonSchema } from '../src/definition/json-schema.ts';
import { stepReference } from './step-reference.ts';

const SCHEMA = 'runbook.schema.json';

writeFileSync('docs/steps.md', stepReference());
writeFileSync(SCHEMA, JSON.stringify(runbookJsonSchema()));
execFileSync('npx', ['biome', 'format', '--write', SCHEMA], { stdio: 'inherit' });
