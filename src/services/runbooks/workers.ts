import { isDeepStrictEqual } from 'node:util';
import type { Role } from '../../core/actor.ts';
import { own } from '../../core/json.ts';
import type { Reach } from '../../definition/reach.ts';
import type { ConnectionSummaries } from '../../store/connections.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { commit } from '../audited.ts';
import type { Caller, Context } from '../context.ts';
import { hasRight } from '../rights.ts';
import { approvedAmong } from './approved.ts';
import { type Graph, reachIn } from './graph.ts';

/** `unrestricted`: it reaches nothing that is kept from workers, so there is nothing to open. */
export type WorkerAccess = 'unrestricted' | 'open' | 'closed';

export function workerAccess(
  opened: Reach | null,
  reach: Reach,
  connections: ConnectionSummaries,
): WorkerAccess {
  if (!reach.aws && closedAmong(reach.connections, connections).length === 0) return 'unrestricted';
  const now = openingOf(reach, connections);
  const holds =
    opened?.aws === now.aws &&
    isDeepStrictEqual(opened.runbooks, now.runbooks) &&
    now.connections.every((name) => opened.connections.includes(name));
  return holds ? 'open' : 'closed';
}

/**
 * What someone agrees to by opening a runbook. Of its connections only the guarded ones matter, each with its
 * guard: an editor who opened a closed connection has not opened the approved one that it may become.
 */
export function openingOf(reach: Reach, connections: ConnectionSummaries): Reach {
  const guarded = [
    ...approvedAmong(reach.connections, connections).map((name) => `approved:${name}`),
    ...closedAmong(reach.connections, connections).map((name) => `closed:${name}`),
  ];
  return { ...reach, connections: guarded };
}

export function mayRun(role: Role, access: WorkerAccess): boolean {
  return hasRight(role, 'run') && (role !== 'worker' || access !== 'closed');
}

/** For a start, and for a retry or skip. Only for a worker does it read anything. */
export async function mayRunAs(
  { runbooks, connections }: Context,
  role: Role,
  project: string,
  slug: string,
  reach: Reach,
): Promise<boolean> {
  if (role !== 'worker') return hasRight(role, 'run');
  const [runbook, summaries] = await Promise.all([
    runbooks.get(project, slug),
    connections.summaries(project),
  ]);
  return mayRun(role, workerAccess(runbook?.opened ?? null, reach, summaries));
}

/** What an opening no longer covers, or no longer needs to, is erased, so that undoing the edit doesn't revive it. */
export async function closeOutdated(
  context: Context,
  caller: Caller,
  graph: Graph,
  connections: ConnectionSummaries,
): Promise<void> {
  for (const runbook of graph.values()) {
    const { _id, slug, opened } = runbook;
    if (!opened) continue;
    const reach = reachIn(graph, slug);
    const needed = openingOf(reach, connections);
    if (workerAccess(opened, reach, connections) !== 'open') await closeToWorkers(context, caller, runbook);
    else if (!isDeepStrictEqual(opened, needed)) await context.runbooks.update(_id, { opened: needed });
  }
}

/** As the side effect of another change. */
export function closeToWorkers(
  context: Context,
  caller: Caller,
  { _id, slug }: RunbookRecord,
): Promise<void> {
  const done = { action: 'runbook.workers', target: slug, details: { allowed: false, automatic: true } };
  return commit(context, caller, done, () => context.runbooks.update(_id, { opened: null }));
}

function closedAmong(names: readonly string[], connections: ConnectionSummaries): string[] {
  return names.filter((name) => own(connections, name)?.workers === 'closed');
}
