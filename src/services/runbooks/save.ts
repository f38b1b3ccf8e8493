import { isDeepStrictEqual } from 'node:util';
import { Types } from 'mongoose';
import type { Json } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { invalid } from '../../definition/problems.ts';
import { calleesOf } from '../../definition/reach.ts';
import { readDocument } from '../../definition/read.ts';
import { salvageDefinition } from '../../definition/salvage.ts';
import type { Definitions } from '../../definition/schema/definition.ts';
import { slug as slugSchema } from '../../definition/schema/values.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import type { Version } from '../../store/versions.ts';
import { msg } from '../../text/message.ts';
import type { Edit } from '../audited.ts';
import type { Caller, Context } from '../context.ts';
import { parseField } from '../names.ts';
import { forbidden } from '../rights.ts';
import { reasonForAdmin } from './approved.ts';
import { checkDocument, newProblems } from './checking.ts';
import { type Neighbourhood, neighbourhoodOf, outlineOf, versionsIn, withCallees } from './graph.ts';
import { isSameInOrder } from './sameness.ts';
import { closeOutdated, closeToWorkers } from './workers.ts';

/** The version that was edited: 0 for none, or `any` as long as there is one. */
export type BaseVersion = number | 'any';

export interface SaveRequest {
  slug: string;
  source: string;
  /** Left out, whatever is there is replaced. */
  baseVersion?: BaseVersion;
}

export interface SaveResult {
  outcome: 'created' | 'revised' | 'unchanged';
  warnings: Problem[];
}

/** The one way by which a definition gets in, whether it is typed, restored or duplicated. */
export async function saveRunbook(
  context: Context,
  caller: Caller,
  edit: Edit,
  { slug, source, baseVersion }: SaveRequest,
): Promise<SaveResult & { around: Neighbourhood }> {
  const { project } = caller;
  parseField('slug', slugSchema, slug);
  const document = readDocument(source);
  const draft = salvageDefinition(document.value);

  const callees = calleesOf(draft);
  const around = await neighbourhoodOf(context, project, slug, callees);
  const { callers, graph, connections } = around;
  const current = graph.get(slug);
  if (baseVersion !== undefined && !isAt(current, baseVersion)) throw outdated(slug, current);
  const stored = current && (await context.versions.get(current.versionId));
  const isUnchanged =
    stored !== undefined &&
    isSameInOrder(stored.definition, draft) &&
    saysTheSame(stored, source, document.value);
  if (current && !isUnchanged) await assertUnprotected(context, caller, edit, current);

  const runbooks = await context.versions.definitionsOf(versionsIn(graph));
  const runbookSlugs = callees.every((callee) => graph.has(callee))
    ? undefined
    : await context.runbooks.slugs(project);
  const { definition, warnings } = await checkDocument(context, slug, document, draft, {
    connections,
    runbooks,
    runbookSlugs,
  });
  if (isUnchanged) return { outcome: 'unchanged', warnings, around };
  const reason =
    edit.role !== 'admin' &&
    reasonForAdmin({ slug, before: stored?.definition, after: definition, graph, connections });
  if (reason) throw await forbidden(context, caller, reason);
  if (current?.status === 'active' && definition.steps.length === 0) {
    throw invalid([document.locate({ path: ['steps'], message: msg('services.needsSteps') })]);
  }
  warnings.push(...(await checkCallers(context, callers, runbooks, { ...runbooks, [slug]: definition })));

  const opened = [current, ...callers].flatMap((runbook) => (runbook?.opened ? [runbook] : []));
  const changesCallees = !isDeepStrictEqual(current?.callees, callees);
  // A new call can go around a callee's approval and still reach the same runbooks, which no start would
  // notice. So they close before the version is there, and neither a crash nor a start can fall in between.
  if (changesCallees) for (const runbook of opened) await closeToWorkers(context, caller, runbook);

  const content = { version: (current?.version ?? 0) + 1, source, value: document.value, definition };
  await edit.commit({ runbook: slug, version: content.version }, () =>
    store(context, caller, slug, current, content),
  );
  if (!changesCallees && opened.length > 0) {
    const slugs = opened.map((runbook) => runbook.slug);
    await closeOutdated(context, caller, await withCallees(context, project, slugs), connections);
  }
  return { outcome: current ? 'revised' : 'created', warnings, around };
}

export async function assertUnprotected(
  context: Context,
  caller: Caller,
  { role }: Edit,
  runbook: RunbookRecord,
): Promise<void> {
  if (!runbook.protected || role === 'admin') return;
  throw await forbidden(context, caller, msg('services.protected', { slug: runbook.slug }));
}

/** Breaking an active caller is refused. Any other gets a warning, and is checked again when it is activated. */
async function checkCallers(
  context: Context,
  callers: RunbookRecord[],
  before: Definitions,
  after: Definitions,
): Promise<Problem[]> {
  const [problems, warnings]: [Problem[], Problem[]] = [[], []];
  for (const caller of callers) {
    const found = await newProblems(context, caller, { runbooks: before }, { runbooks: after });
    (caller.status === 'active' ? problems : warnings).push(...found);
  }
  if (problems.length > 0) throw invalid(problems);
  return warnings;
}

/** The version goes in first, and counts for nothing until the runbook points to it. */
async function store(
  { versions, runbooks, clock }: Context,
  { project, actor }: Caller,
  slug: string,
  current: RunbookRecord | undefined,
  content: Omit<Version, 'author' | 'savedAt'>,
): Promise<void> {
  const _id = current?._id ?? new Types.ObjectId().toHexString();
  const savedAt = clock();
  const versionId = await versions.add(_id, { ...content, author: actor.id, savedAt });
  const revision = {
    ...outlineOf(content.definition),
    version: content.version,
    versionId,
    updatedAt: savedAt,
    updatedBy: actor.id,
  };
  if (!current) await runbooks.createDraft({ _id, project, slug }, revision);
  else if (!(await runbooks.revise(_id, revision))) throw outdated(slug, await runbooks.get(project, slug));
}

/** A changed comment is a change. JSON has none, so there only the values count. */
function saysTheSame(stored: Version, source: string, value: Json): boolean {
  const tidy = (text: string): string => text.replace(/\r\n?/g, '\n').trim();
  const isJson = tidy(source).startsWith('{');
  return isDeepStrictEqual(stored.value, value) && (isJson || tidy(stored.source) === tidy(source));
}

function isAt(current: RunbookRecord | undefined, base: BaseVersion): boolean {
  return base === 'any' ? current !== undefined : base === (current?.version ?? 0);
}

function outdated(slug: string, current: RunbookRecord | undefined): Refusal {
  const reason = current
    ? msg('services.outdated', { slug, version: current.version, by: current.updatedBy })
    : msg('services.deletedMeanwhile', { slug });
  return new Refusal('conflict', reason);
}
