import type { Migration } from '../migrate.ts';
import { createRunIndexes } from './001-runs.ts';

/** In order of version. A migration that has been released is never changed. */
export const MIGRATIONS: readonly Migration[] = [{ version: 1, up: createRunIndexes }];
