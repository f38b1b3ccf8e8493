import type { ChannelEvent } from '../core/channel-event.ts';
import { type AgentStore, createAgentStore } from './agents.ts';
import { type AuditStore, createAuditStore } from './audit.ts';
import { createCipher } from './cipher.ts';
import { type ConnectionStore, createConnectionStore } from './connections.ts';
import { type CredentialStore, createCredentialStore } from './credentials.ts';
import type { Database } from './database.ts';
import { createEditLock, type EditLock } from './edit-lock.ts';
import { createErrands, type Errands } from './errands.ts';
import { createFigureStore, type FigureStore } from './figures.ts';
import { createFiringStore, type FiringStore } from './firings.ts';
import { createInboxStore, type InboxStore } from './inbox.ts';
import { createMemberStore, type MemberStore } from './members.ts';
import { createProjectStore, type ProjectStore } from './projects.ts';
import { createProposalStore, type ProposalStore } from './proposals.ts';
import { createRunList, type RunList } from './run-list.ts';
import { createRunbookStore, type RunbookStore } from './runbooks.ts';
import { createSealedSecrets, type SealedSecrets } from './sealed.ts';
import { createTriggerStore, type TriggerStore } from './triggers.ts';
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
  triggers: TriggerStore;
  firings: FiringStore;
  channelEvents: Errands<ChannelEvent>;
  agents: AgentStore;
  proposals: ProposalStore;
  audit: AuditStore;
  sealedSecrets: SealedSecrets;
  editLock: EditLock;
}

export function createRecords(database: Database, secretKey: string, oldSecretKey?: string): Records {
  const cipher = createCipher(secretKey, oldSecretKey);
  const editLock = createEditLock(database);
  return {
    projects: createProjectStore(database),
    members: createMemberStore(database),
    credentials: createCredentialStore(database),
    connections: createConnectionStore(database, cipher),
    runbooks: createRunbookStore(database),
    versions: createVersionStore(database),
    figures: createFigureStore(database),
    runList: createRunList(database),
    inbox: createInboxStore(database),
    triggers: createTriggerStore(database, cipher),
    firings: createFiringStore(database),
    channelEvents: createErrands(database, 'channel_event'),
    agents: createAgentStore(database, cipher),
    proposals: createProposalStore(database),
    audit: createAuditStore(database),
    sealedSecrets: createSealedSecrets(database, cipher, editLock),
    editLock,
  };
}
