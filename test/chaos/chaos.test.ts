import { expect, test } from 'vitest';
import { testDatabaseUri } from '../support/database.ts';
import { runChaos } from './run.ts';

// The database is shared with the other tests, so only `npm run chaos` breaks it.
test('every promise holds while processes are killed and frozen, and services fail', async () => {
  const { violations, evidence } = await runChaos({ seed: 1, faults: 10, database: testDatabaseUri() });
  expect(violations).toEqual([]);
  expect(evidence.writes).not.toEqual([]);
}, 600_000);
