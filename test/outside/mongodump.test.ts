import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { openCli } from '../support/cli.ts';
import { testDatabaseUri } from '../support/database.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { restoreOlderBackup } from '../support/restore.ts';

const run = promisify(execFile);

// Needs mongodump and mongorestore on PATH: conda-forge's mongo-tools.
test('a dump restored over its database is noticed, keeps its secrets, and repeats nothing', async () => {
  const [cli, database] = await Promise.all([openCli(), startDatabaseProxy(testDatabaseUri())]);
  onTestFinished(async () => void (await Promise.all([cli.remove(), database.close()])));
  const env = { MONGODB_URI: database.uri, RUNBOOK_SECRET_KEY: 'k'.repeat(32) };
  const options = [`--uri=${database.uri}`, '--gzip', `--archive=${join(await cli.folder(), 'backup.gz')}`];
  async function copy() {
    await run('mongodump', options);
    await run('mongorestore', [...options, '--drop']);
  }
  expect(await restoreOlderBackup(cli, { original: env, restored: env, copy })).toEqual([]);
});
