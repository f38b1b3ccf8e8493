import type { Database } from './database.ts';

export type InboxStore = object;

export function createInboxStore(_database: Database): InboxStore {
  return {};
}
