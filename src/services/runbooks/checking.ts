import type { Json } from '../../core/json.ts';
import { formatPath, type Problem } from '../../core/refusal.ts';
import { type CheckContext, checkDefinition } from '../../definition/check.ts';
import { invalid } from '../../definition/problems.ts';
import { type ReadDocument, readDocument } from '../../definition/read.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import type { Version } from '../../store/versions.ts';
import { msg } from '../../text/message.ts';
import type { Context } from '../context.ts';
import { sdkProblems } from './sdk-problems.ts';

export type Surroundings = Pick<CheckContext, 'connections' | 'runbooks' | 'runbookSlugs'>;

/** Refuses with every problem at once, each at its line. `draft` is as much of the document as fits the schema. */
export async function checkDocument(
  context: Context,
  slug: string,
  { value, locate }: ReadDocument,
  draft: Definition,
  surroundings: Surroundings,
): Promise<{ definition: Definition; warnings: Problem[] }> {
  const { definition, problems, warnings } = await check(context, slug, value, draft, surroundings);
  if (!definition || problems.length > 0) throw invalid(problems.map(locate));
  return { definition, warnings: warnings.map(locate) };
}

/** The same for a stored version. Reading its source costs as much as the check, so that waits for a problem. */
export async function checkVersion(
  context: Context,
  slug: string,
  { source, value, definition }: Version,
  surroundings: Surroundings,
): Promise<void> {
  const { problems } = await check(context, slug, value, definition, surroundings);
  if (problems.length > 0) throw invalid(problems.map(readDocument(source).locate));
}

async function check(
  { maxCommandTimeoutSeconds }: Context,
  slug: string,
  value: Json,
  draft: Definition,
  surroundings: Surroundings,
): Promise<ReturnType<typeof checkDefinition>> {
  const checked = checkDefinition(value, { ...surroundings, slug, maxCommandTimeoutSeconds });
  return { ...checked, problems: [...checked.problems, ...(await sdkProblems(draft, checked.problems))] };
}

/** What a change in its surroundings would break in a runbook that is already saved. */
export async function newProblems(
  { versions, maxCommandTimeoutSeconds }: Context,
  { slug, versionId }: RunbookRecord,
  before: Surroundings,
  after: Surroundings,
): Promise<Problem[]> {
  const { value } = await versions.get(versionId);
  const problemsIn = (surroundings: Surroundings): Problem[] =>
    checkDefinition(value, { ...surroundings, slug, maxCommandTimeoutSeconds }).problems;
  const problems = problemsIn(after);
  const known = new Set(
    problems.length > 0 ? problemsIn(before).map((problem) => JSON.stringify(problem)) : [],
  );
  return problems
    .filter((problem) => !known.has(JSON.stringify(problem)))
    .map(({ path, message }) => ({
      path: [],
      message: msg('services.breaks', { slug, place: formatPath(path), problem: message }),
    }));
}
