import type { Role } from '../../core/actor.ts';
import { calleesOf } from '../../definition/reach.ts';
import { salvageDefinition } from '../../definition/salvage.ts';
import type { ConnectionSummary } from '../../definition/schema/connection.ts';
import type { Definition, Definitions } from '../../definition/schema/definition.ts';
import { runbookName } from '../../definition/schema/trigger.ts';
import { outlineOf, partOf } from '../../services/runbooks/graph.ts';
import type { ConnectionSummaries } from '../../store/connections.ts';
import type { Outline } from '../../store/runbook-model.ts';
import type { Client } from '../client.ts';
import type { Library } from '../files/read.ts';
import { type StoredRunbook, storedRunbooks, storedSlugs } from '../stored.ts';

export type ProjectRunbook = StoredRunbook & Outline & { parsed: Definition };

/** A copy of what the server holds, on which every change is rehearsed before the first is made. */
export interface Project {
  role: Role;
  connections: ConnectionSummaries;
  /** Of all its runbooks. */
  slugs: string[];
  /** Those that the files have or use, the callers of those that they have, and all that any of these call. */
  runbooks: Map<string, ProjectRunbook>;
  maxCommandTimeoutSeconds: number;
}

export async function readProject(client: Client, library: Library): Promise<Project> {
  const [slugs, connections] = await Promise.all([
    storedSlugs(client),
    client.list<ConnectionSummary & { name: string }>('connections'),
  ]);
  return {
    role: client.role,
    connections: Object.fromEntries(connections.map((connection) => [connection.name, connection])),
    slugs,
    runbooks: await readJoined(client, slugs, library),
    maxCommandTimeoutSeconds: client.server.max_command_timeout,
  };
}

/** Each runbook is a request, so one file must not cost the whole project, even where all share a callee. */
async function readJoined(client: Client, slugs: string[], library: Library): Promise<Project['runbooks']> {
  const unread = new Set(slugs);
  const found: Project['runbooks'] = new Map();
  async function follow(first: string[], link: 'called_by' | 'callees'): Promise<void> {
    for (let wanted = first; wanted.length > 0; ) {
      const fresh = wanted.filter((slug) => unread.delete(slug));
      const level = (await storedRunbooks(client, fresh)).map((each) => withOutline(each));
      for (const runbook of level) found.set(runbook.slug, runbook);
      wanted = level.flatMap((runbook) => runbook[link]);
    }
  }
  const given = library.runbooks.map(({ slug }) => slug);
  await follow(given, 'called_by');
  await follow([...usedIn(library), ...[...found.values()].flatMap(({ callees }) => callees)], 'callees');
  return found;
}

function usedIn({ runbooks, triggers }: Library): string[] {
  return [
    ...runbooks.flatMap(({ draft }) => calleesOf(draft)),
    ...triggers.flatMap(({ body }) => runbookName.safeParse(body.runbook).data ?? []),
  ];
}

/** The part of the project on which saving this runbook bears: its callers, and all that they call or will call. */
export function around(project: Project, { slug, callees }: ProjectRunbook): Project {
  const roots = [slug, ...callees, ...callersOf(project, slug).map((caller) => caller.slug)];
  return { ...project, runbooks: partOf(project.runbooks, roots) };
}

/** At any depth. */
export function callersOf({ runbooks }: Project, slug: string): ProjectRunbook[] {
  const callers = new Map<string, ProjectRunbook>();
  const called = new Set([slug]);
  for (const callee of called) {
    for (const other of runbooks.values()) {
      if (!other.callees.includes(callee)) continue;
      callers.set(other.slug, other);
      called.add(other.slug);
    }
  }
  return [...callers.values()];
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
