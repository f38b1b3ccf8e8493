import { type Agents, createAgents } from './agents/index.ts';
import { type AuditLog, createAuditLog } from './audit-log.ts';
import { type Callers, createCallers } from './callers.ts';
import { type Connections, createConnections } from './connections.ts';
import { createInbox, type Inbox } from './inbox.ts';
import { createIncidents, type Incidents } from './incidents.ts';
import { createMembers, type Members } from './members.ts';
import { createOperator, type Operator } from './operator.ts';
import { createPreflight, type Preflight } from './preflight.ts';
import { createProjects, type Projects } from './projects.ts';
import { createProposals, type Proposals } from './proposals.ts';
import { createRunbooks, type Runbooks } from './runbooks/index.ts';
import { createRuns, type Runs } from './runs/index.ts';
import { createSignIns, type SignIns } from './sign-ins.ts';
import { createTokens, type Tokens } from './tokens.ts';
import type { TriggerContext } from './triggers/context.ts';
import { createTriggers, type Triggers } from './triggers/index.ts';

/** The use cases. Rights are checked and the audit log is written here, once for every surface. A "no" is a `Refusal`. */
export interface Services {
  callers: Callers;
  projects: Projects;
  members: Members;
  signIns: SignIns;
  tokens: Tokens;
  connections: Connections;
  runbooks: Runbooks;
  runs: Runs;
  preflight: Preflight;
  triggers: Triggers;
  agents: Agents;
  incidents: Incidents;
  proposals: Proposals;
  inbox: Inbox;
  audit: AuditLog;
  operator: Operator;
  /** The settings that decide what can be saved. */
  setUp: Pick<TriggerContext, 'chatServices' | 'maxCommandTimeoutSeconds'>;
}

export function createServices(context: TriggerContext): Services {
  return {
    callers: createCallers(context),
    projects: createProjects(context),
    members: createMembers(context),
    signIns: createSignIns(context),
    tokens: createTokens(context),
    connections: createConnections(context),
    runbooks: createRunbooks(context),
    runs: createRuns(context),
    preflight: createPreflight(context),
    triggers: createTriggers(context),
    agents: createAgents(context),
    incidents: createIncidents(context),
    proposals: createProposals(context),
    inbox: createInbox(context),
    audit: createAuditLog(context),
    operator: createOperator(context),
    setUp: { chatServices: context.chatServices, maxCommandTimeoutSeconds: context.maxCommandTimeoutSeconds },
  };
}
