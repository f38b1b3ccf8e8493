import type { Role } from '../../core/actor.ts';
import { salvageDefinition } from '../../definition/salvage.ts';
import type { ConnectionSummary } from '../../definition/schema/connection.ts';
import type { Definition, Definitions } from '../../definition/schema/definition.ts';
import { outlineOf } from '../../services/runbooks/graph.ts';
import type { ConnectionSummaries } from '../../store/connections.ts';
import type { Outline } from '../../store/runbook-model.ts';
import type { Client } from '../client.ts';
import { type StoredRunbook, storedRunbooks } from '../stored.ts';

export type ProjectRunbook = StoredRunbook & Outline & { parsed: Definition };

/** A copy of what the server holds, on which every change is rehearsed before the first is made. */
export interface Project {
  role: Role;
  connections: ConnectionSummaries;
  runbooks: Map<string, ProjectRunbook>;
  maxCommandTimeoutSeconds: number;
}

export async function readProject(client: Client): Promise<Project> {
  const [runbooks, connections] = await Promise.all([
    storedRunbooks(client),
    client.list<ConnectionSummary & { name: string }>('connections'),
  ]);
  return {
    role: client.role,
    connections: Object.fromEntries(connections.map((connection) => [connection.name, connection])),
    runbooks: new Map(runbooks.map((stored) => [stored.slug, withOutline(stored)])),
    maxCommandTimeoutSeconds: client.server.max_command_timeout,
  };
}

export function withOutline(
  stored: StoredRunbook,
  parsed = salvageDefinition(stored.definition),
): ProjectRunbook {
  return { ...stored, ...outlineOf(parsed), parsed };
}

export function definitionsOf({ runbooks }: Project): Definitions {
  return Object.fromEntries([...runbooks].map(([slug, { parsed }]) => [slug, parsed]));
}
