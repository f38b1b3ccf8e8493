import type { Migration } from '../migrate.ts';
import { createIndexes } from './001-indexes.ts';

/** In order of version. A migration that has been released is never changed. */
export const MIGRATIONS: readonly Migration[] = [{ version: 1, up: createIndexes }];
