import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { createLog } from '../../src/core/log.ts';
import { joinEmbeddedServer } from '../../src/store/embedded/server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    mongodbUri: string;
  }
}

/** One mongod for the whole run; tests keep apart by database name. */
export default async function setup(project: TestProject) {
  const dataDir = mkdtempSync(join(tmpdir(), 'runbook-test-'));
  const removeData = () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
  const server = await joinEmbeddedServer({ dataDir }, createLog('error'));
  project.provide('mongodbUri', server.uri);

  // An interrupted run skips the teardown, and mongod is made to outlive its parent.
  const abandon = () => {
    process.kill(Number.parseInt(readFileSync(join(dataDir, 'mongodb/mongod.lock'), 'utf8'), 10), 'SIGKILL');
    removeData();
  };
  process.once('exit', abandon);

  return async () => {
    await server.release();
    process.off('exit', abandon);
    removeData();
  };
}
