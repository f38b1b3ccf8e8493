import { type AuditStore, createAuditStore } from './audit.ts';
import { createCipher } from './cipher.ts';
import { type ConnectionStore, createConnectionStore } from './connections.ts';
import { type CredentialStore, createCredentialStore } from './credentials.ts';
import type { Database } from './database.ts';
import { createEditLock, type EditLock } from './edit-lock.ts';
import { createFigureStore, type FigureStore } from './figures.ts';
import { createInboxStore, type InboxStore } from './inbox.ts';
import { createMemberStore, type MemberStore } from './members.ts';
import { createProjectStore, type ProjectStore } from './projects.ts';
import { createRunList, type RunList } from './run-list.ts';
import { createRunbookStore, type RunbookStore } from './runbooks.ts';
import { createVersionStore, type VersionStore } from './versions.ts';

/** Everything that is stored about projects. */
export interface Records {
  projects: ProjectStore;
  members: MemberStore;
  credentials: CredentialStore;
  connections: ConnectionStore;
  runbooks: RunbookStore;
  versions: VersionStore;
  figures: FigureStore;
  runList: RunList;
  inbox: InboxStore;
  audit: AuditStore;
  editLock: EditLock;
}

export function createRecords(database: Database, secretKey: string): Records {
  return {
    projects: createProjectStore(database),
    members: createMemberStore(database),
    credentials: createCredentialStore(database),
    connections: createConnectionStore(database, createCipher(secretKey)),
    runbooks: createRunbookStore(database),
    versions: createVersionStore(database),
    figures: createFigureStore(database),
    runList: createRunList(database),
    inbox: createInboxStore(database),
    audit: createAuditStore(database),
    editLock: createEditLock(database),
  };
}
