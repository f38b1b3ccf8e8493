import type { Migration } from '../migrate.ts';

/** In order of version. A migration that has been released is never changed. */
export const MIGRATIONS: readonly Migration[] = [];
