import { isDeepStrictEqual } from 'node:util';
import type { Role } from '../../core/actor.ts';
import type { Channel } from '../../core/address.ts';
import { digestOf } from '../../core/digest.ts';
import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { RunHeader, RunMode } from '../../engine/header.ts';
import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import type { Started } from '../../runner/create.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { type Message, msg } from '../../text/message.ts';
import { attempting } from '../audited.ts';
import type { Caller, Context } from '../context.ts';
import { authorize, forbidden } from '../rights.ts';
import { type Graph, noSuchRunbook, reachIn, versionsIn, withCallees } from '../runbooks/graph.ts';
import { mayRunAs } from '../runbooks/workers.ts';
import type { RunContext } from './context.ts';

export interface StartRequest {
  mode: RunMode;
  inputs?: JsonObject;
  /** The same caller, key and request give the same run. */
  idempotencyKey?: string;
  /** Where its card goes. */
  channel?: Channel;
  /** Refuses any other version: this is the one that the caller was shown. */
  versionId?: string;
}

/** A runbook that may start, with all that it calls: what a run of it will pin. */
export interface Startable {
  runbook: RunbookRecord;
  graph: Graph;
}

type Launch = StartRequest & Pick<RunHeader, 'trigger' | 'quiet'>;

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
  const { project, actor } = caller;
  const idempotencyKey = request.idempotencyKey
    ? digestOf(actor.kind, actor.id, request.idempotencyKey)
    : undefined;
  const [role, graph, earlier] = await Promise.all([
    authorize(context, caller, 'run'),
    withCallees(context, project, [slug]),
    idempotencyKey && runWithKey(context, project, idempotencyKey),
  ]);
  // A repeat gets its run even if the runbook has since been disabled.
  if (earlier) return { run: earlier.run, definitions: earlier.definitions, isNew: false };
  const startable = await admitToStart(context, caller, role, graph, slug);
  return launch(context, caller, startable, { ...request, idempotencyKey, trigger: { type: 'manual' } });
}

/** Refuses as a start by this caller would, and changes nothing. */
export async function startableBy(context: Context, caller: Caller, slug: string): Promise<Startable> {
  const [role, graph] = await Promise.all([
    authorize(context, caller, 'run'),
    withCallees(context, caller.project, [slug]),
  ]);
  return admitToStart(context, caller, role, graph, slug);
}

async function admitToStart(
  context: Context,
  caller: Caller,
  role: Role,
  graph: Graph,
  slug: string,
): Promise<Startable> {
  if (!(await mayRunAs(context, role, caller.project, slug, reachIn(graph, slug))))
    throw await forbidden(context, caller, msg('services.closedToWorkers', { slug }));
  return startableIn(context, caller.project, graph, slug);
}

/** The refusals that every way of starting shares. */
export async function startableIn(
  context: Context,
  project: string,
  graph: Graph,
  slug: string,
): Promise<Startable> {
  const runbook = graph.get(slug);
  if (!runbook) throw await noSuchRunbook(context, project, slug);
  const reason = unfitToStart(runbook);
  if (reason) throw new Refusal('conflict', reason);
  return { runbook, graph };
}

/** Why nobody can start it, if that is so. */
export function unfitToStart({ slug, status, callableOnly }: RunbookRecord): Message | undefined {
  if (status !== 'active') return msg(`services.notActive_${status}`, { slug });
  return callableOnly ? msg('services.callableOnly', { slug }) : undefined;
}

/** Pins the very versions that were judged, so that no save can slip in between. The key is used as it is. */
export async function launch(
  context: RunContext,
  { project, actor, surface }: Caller,
  { runbook, graph }: Startable,
  { versionId = runbook.versionId, inputs = {}, ...request }: Launch,
): Promise<Started> {
  if (versionId !== runbook.versionId)
    throw new Refusal('conflict', msg('chat.changed', { slug: runbook.slug }));
  const versions = versionsIn(graph);
  const [definitions, { definition }] = await Promise.all([
    context.versions.definitionsOf(versions),
    context.versions.get(versionId),
  ]);
  return context.runner.startRun({
    ...request,
    project,
    runbook: runbook.slug,
    versions,
    definitions,
    inputs: resolveInputs(definition.inputs, inputs),
    startedBy: actor,
    surface,
    unattended: actor.kind === 'trigger',
  });
}

export async function runWithKey(
  { runStore }: RunContext,
  project: string,
  idempotencyKey: string,
): Promise<PinnedRun | undefined> {
  const id = await runStore.index.idOfKey(project, idempotencyKey);
  return id === undefined ? undefined : runStore.reader.read(id);
}

function isSameRequest(first: PinnedRun, slug: string, { mode, inputs = {} }: StartRequest): boolean {
  const { header } = first.run;
  if (header.runbook !== slug || header.mode !== mode) return false;
  return isDeepStrictEqual(header.inputs, resolveInputs(definitionOf(first).inputs, inputs));
}
