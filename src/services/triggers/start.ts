import { Refusal } from '../../core/refusal.ts';
import type { Occasion } from '../../store/firings.ts';
import type { TriggerRecord } from '../../store/triggers.ts';
import { msg } from '../../text/message.ts';
import type { Caller } from '../context.ts';
import { approvedReach } from '../runbooks/approved.ts';
import { type Graph, withCallees } from '../runbooks/graph.ts';
import { type Startable, startableBy, startableIn } from '../runs/start.ts';
import type { TriggerContext } from './context.ts';

export function callerOfTrigger({ project, name, settings }: TriggerRecord): Caller {
  return { actor: { kind: 'trigger', id: name, type: settings.type }, surface: 'trigger', project };
}

/** What a trigger would start, and the approved connection for which it takes an admin, if it has none. */
export async function targetOf(
  context: TriggerContext,
  { project, byAdmin }: Pick<TriggerRecord, 'project' | 'byAdmin'>,
  slug: string,
): Promise<{ graph: Graph; barredBy?: string }> {
  const graph = await withCallees(context, project, [slug]);
  if (byAdmin) return { graph };
  return { graph, barredBy: approvedReach(graph, slug, await context.connections.summaries(project)) };
}

/** Judged at each start, as a runbook or a connection may have changed since the trigger was saved. */
export async function startableByTrigger(
  context: TriggerContext,
  trigger: TriggerRecord,
  slug: string,
): Promise<Startable> {
  const { graph, barredBy: connection } = await targetOf(context, trigger, slug);
  const startable = await startableIn(context, trigger.project, graph, slug);
  if (connection) throw new Refusal('forbidden', msg('triggers.needsAdmin', { slug, connection }));
  return startable;
}

/** Whether whoever made a channel an incident may set the runbook off by that alone. */
export async function maySetOff(
  context: TriggerContext,
  { project, settings }: TriggerRecord,
  slug: string,
  { channel, email, ids }: NonNullable<Occasion['incident']>,
): Promise<boolean> {
  const creators = settings.type === 'incident_channel' ? settings.creators : [];
  if (creators.some((creator) => ids.includes(creator) || creator.toLowerCase() === email)) return true;
  if (!email) return false;
  try {
    await startableBy(
      context,
      { actor: { kind: 'person', id: email }, surface: channel.service, project },
      slug,
    );
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
