import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const input = readFileSync('scripts/require-build-tools.js');
const runIn = (cwd) => spawnSync(process.execPath, ['--input-type=module'], { cwd, input, encoding: 'utf8' });

test('an install without the build tools is told why it fails', () => {
  expect(runIn('/')).toMatchObject({ status: 1, stderr: expect.stringContaining('npm ci --include=dev') });
});

test('a full install hears nothing', () => {
  expect(runIn('.')).toMatchObject({ status: 0, stderr: '' });
});
