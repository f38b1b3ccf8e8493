import { isDeepStrictEqual } from 'node:util';
import { own } from '../../core/json.ts';
import { connectionsOf } from '../../definition/reach.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import type { ConnectionSummaries } from '../../store/connections.ts';
import type { Outline, RunbookRecord } from '../../store/runbook-model.ts';
import { type Message, msg } from '../../text/message.ts';
import { type Graph, outlineOf, reachIn } from './graph.ts';
import { isSameInOrder } from './sameness.ts';

export interface Revision {
  slug: string;
  before?: Definition;
  after: Definition;
  /** As it is before the edit: the runbook, its callers, and all that they call or will call. */
  graph: Graph<Outline & Pick<RunbookRecord, 'slug' | 'status'>>;
  connections: ConnectionSummaries;
}

const STEPS = ['steps', 'finally'] as const;
/** All that decides what a run does, and who can set it off. */
const BEHAVIOUR = [...STEPS, 'inputs', 'lock', 'on_attention', 'callable_only', 'max_minutes'] as const;

export function approvedAmong(names: readonly string[], connections: ConnectionSummaries): string[] {
  return names.filter((name) => {
    const connection = own(connections, name);
    return connection?.type === 'aws' && connection.mode === 'approved';
  });
}

/** An approved connection that a runbook reaches, through calls too. It takes an admin to set such a one loose. */
export function approvedReach(
  graph: Graph<Outline>,
  slug: string,
  connections: ConnectionSummaries,
): string | undefined {
  return approvedAmong(reachIn(graph, slug).connections, connections)[0];
}

/** Why only an admin may make this edit, if that is so. */
export function reasonForAdmin({ slug, before, after, graph, connections }: Revision): Message | undefined {
  const changes = (fields: readonly (keyof Definition)[]): boolean =>
    fields.some((field) => !isSameInOrder(before?.[field], after[field]));
  if (!changes(BEHAVIOUR)) return undefined;

  const used = approvedAmong(before ? connectionsOf(before) : [], connections);
  const willUse = approvedAmong(connectionsOf(after), connections);
  const [connection] = [...willUse, ...used];
  if (connection && (changes(STEPS) || !isDeepStrictEqual(used, willUse))) {
    return msg('services.approvedSteps', { connection });
  }

  const edited = new Map<string, Outline>(graph).set(slug, outlineOf(after));
  for (const { slug: runbook, status } of graph.values()) {
    if (status !== 'active') continue;
    if (runbook !== slug && !reachIn(graph, runbook).runbooks.includes(slug)) continue;
    const connection =
      approvedReach(graph, runbook, connections) ?? approvedReach(edited, runbook, connections);
    if (connection) return msg('services.approvedActive', { runbook, connection });
  }
  return undefined;
}
