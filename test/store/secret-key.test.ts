import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { secretKeyFor } from '../../src/store/secret-key.ts';
import { scratchFolder } from './scratch.ts';

test('the key is made once, even by processes that start together, and only its owner can read it', async () => {
  const dataDir = join(scratchFolder(), 'data');
  const keys = await Promise.all(Array.from({ length: 8 }, () => secretKeyFor({ dataDir })));
  expect(new Set([...keys, await secretKeyFor({ dataDir })]).size).toBe(1);
  expect(readdirSync(dataDir)).toEqual(['secret-key']);
  expect(statSync(join(dataDir, 'secret-key')).mode & 0o777).toBe(0o600);
});

test("the operator's key wins, and their own database needs one", async () => {
  const settings = { dataDir: scratchFolder(), mongodbUri: 'mongodb://localhost' };
  expect(await secretKeyFor({ ...settings, secretKey: 'k'.repeat(32) })).toBe('k'.repeat(32));
  await expect(secretKeyFor(settings)).rejects.toThrow(/^RUNBOOK_SECRET_KEY is required/);
  expect(readdirSync(settings.dataDir)).toEqual([]);
});

test('a damaged key is reported, not replaced', async () => {
  const dataDir = scratchFolder();
  writeFileSync(join(dataDir, 'secret-key'), '');
  await expect(secretKeyFor({ dataDir })).rejects.toThrow(/is damaged/);
});
