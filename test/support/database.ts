import { randomBytes } from 'node:crypto';
import { inject } from 'vitest';
import { createLog } from '../../src/core/log.ts';
import { type Database, openDatabase } from '../../src/store/database.ts';

/** A new, empty database on the run's mongod. It works as MONGODB_URI, in a child process too. */
export function testDatabaseUri(): string {
  return `${inject('mongodbUri')}/test_${randomBytes(8).toString('hex')}`;
}

/** A migrated database, new unless `mongodbUri` names one. The caller closes it. */
export function openTestDatabase(mongodbUri = testDatabaseUri()): Promise<Database> {
  return openDatabase({ mongodbUri, dataDir: '' }, createLog('silent'));
}
