import type { Migration } from '../migrate.ts';
import { createRunIndexes } from './001-runs.ts';
import { createProjectIndexes } from './002-projects.ts';
import { createOutboxIndexes } from './003-outbox.ts';
import { expireChatNotes } from './004-chat-notes.ts';
import { createConsoleIndexes } from './005-console.ts';
import { createInboxIndexes } from './006-inbox.ts';
import { createTriggerIndexes } from './007-triggers.ts';
import { createAuditFilterIndexes } from './008-audit-filters.ts';

/** In order of version. A migration that has been released is never changed. */
export const MIGRATIONS: readonly Migration[] = [
  { version: 1, up: createRunIndexes },
  { version: 2, up: createProjectIndexes },
  { version: 3, up: createOutboxIndexes },
  { version: 4, up: expireChatNotes },
  { version: 5, up: createConsoleIndexes },
  { version: 6, up: createInboxIndexes },
  { version: 7, up: createTriggerIndexes },
  { version: 8, up: createAuditFilterIndexes },
];
