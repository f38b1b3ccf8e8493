import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Channel } from '../../core/address.ts';
import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { RunMode } from '../../engine/header.ts';
import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import type { Started } from '../../runner/create.ts';
import { msg } from '../../text/message.ts';
import { attempting } from '../audited.ts';
import type { Caller } from '../context.ts';
import { authorize, forbidden } from '../rights.ts';
import { noSuchRunbook, reachIn, versionsIn, withCallees } from '../runbooks/graph.ts';
import { workerAccess } from '../runbooks/workers.ts';
import type { RunContext } from './context.ts';

export interface StartRequest {
  mode: RunMode;
  inputs?: JsonObject;
  /** The same caller, key and request give the same run. */
  idempotencyKey?: string;
  /** Where its card goes. */
  channel?: Channel;
}

/** The audit entry of a start follows from the journal; only a refusal is written here. */
export function startRun(
  context: RunContext,
  caller: Caller,
  typed: string,
  request: StartRequest,
): Promise<Started> {
  const slug = normalSlug(typed);
  return attempting(context, caller, { action: 'run.start', target: slug }, async () => {
    const started = await startOrFind(context, caller, slug, request);
    if (!started.isNew && !isSameRequest(started, slug, request)) {
      throw new Refusal('conflict', msg('services.keyReused', { number: started.run.header.number }));
    }
    return started;
  });
}

async function startOrFind(
  context: RunContext,
  caller: Caller,
  slug: string,
  request: StartRequest,
): Promise<Started> {
  const { project, actor, surface } = caller;
  const { index, reader } = context.runStore;
  const idempotencyKey = scopedKey(caller, request.idempotencyKey);
  const [role, graph, earlierId] = await Promise.all([
    authorize(context, caller, 'run'),
    withCallees(context, project, [slug]),
    idempotencyKey && index.idOfKey(project, idempotencyKey),
  ]);
  // A repeat gets its run even if the runbook has since been disabled.
  const earlier = earlierId && (await reader.read(earlierId));
  if (earlier) return { run: earlier.run, definitions: earlier.definitions, isNew: false };

  const runbook = graph.get(slug);
  if (!runbook) throw await noSuchRunbook(context, project, slug);
  if (role === 'worker') {
    const access = workerAccess(
      runbook.opened,
      reachIn(graph, slug),
      await context.connections.summaries(project),
    );
    if (access === 'closed')
      throw await forbidden(context, caller, msg('services.closedToWorkers', { slug }));
  }
  if (runbook.status !== 'active')
    throw new Refusal('conflict', msg(`services.notActive_${runbook.status}`, { slug }));
  if (runbook.callableOnly) throw new Refusal('conflict', msg('services.callableOnly', { slug }));

  const versions = versionsIn(graph);
  const [definitions, { definition }] = await Promise.all([
    context.versions.definitionsOf(versions),
    context.versions.get(runbook.versionId),
  ]);
  return context.runner.startRun({
    project,
    runbook: slug,
    versions,
    definitions,
    mode: request.mode,
    inputs: resolveInputs(definition.inputs, request.inputs ?? {}),
    trigger: { type: 'manual' },
    startedBy: actor,
    surface,
    unattended: false,
    channel: request.channel,
    idempotencyKey,
  });
}

function scopedKey({ actor }: Caller, key: string | undefined): string | undefined {
  return key
    ? createHash('sha256')
        .update(JSON.stringify([actor.kind, actor.id, key]))
        .digest('base64url')
    : undefined;
}

function isSameRequest(first: PinnedRun, slug: string, { mode, inputs = {} }: StartRequest): boolean {
  const { header } = first.run;
  if (header.runbook !== slug || header.mode !== mode) return false;
  return isDeepStrictEqual(header.inputs, resolveInputs(definitionOf(first).inputs, inputs));
}
