import { formatPath, type Problem } from '../../core/refusal.ts';
import { type CheckContext, checkDefinition } from '../../definition/check.ts';
import type { Definitions } from '../../definition/schema/definition.ts';
import { runbookName } from '../../definition/schema/trigger.ts';
import { slug as slugSchema } from '../../definition/schema/values.ts';
import { placedSteps } from '../../definition/tree.ts';
import { sdkProblems } from '../../services/runbooks/sdk-problems.ts';
import { readSettings } from '../../settings.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { EXIT, Failure } from '../exit.ts';
import { type Library, type RunbookFile, readLibrary, type TriggerFile, type Written } from './read.ts';
import { type Remark, remarksOn } from './remarks.ts';

/** Refuses to find nothing: a mistyped folder must not pass in CI. */
export function readOrFail(paths: readonly string[]): Library {
  const library = readLibrary(paths);
  const { runbooks, triggers, remarks } = library;
  if (runbooks.length + triggers.length + remarks.length > 0) return library;
  throw new Failure(EXIT.failed, msg('cli.nothingFound', { paths }));
}

export function ignoredFiles({ ignored }: Library): string[] {
  return [...new Set(ignored.map(({ file }) => file))];
}

export function definitionsIn({ runbooks }: Library): Definitions {
  return Object.fromEntries(runbooks.toReversed().map(({ slug, draft }) => [slug, draft]));
}

/** The one setting that a check depends on. A server's other settings may well be absent or wrong here. */
function commandCeiling(): number {
  const { RUNBOOK_MAX_COMMAND_TIMEOUT } = process.env;
  return readSettings({ RUNBOOK_MAX_COMMAND_TIMEOUT }).maxCommandTimeoutSeconds;
}

/** With no server. A callee that is not among the files may be on the server, so that is only a warning. */
export async function checkOffline(library: Library): Promise<Remark[]> {
  const context = { runbooks: definitionsIn(library), maxCommandTimeoutSeconds: commandCeiling() };
  const remarks = [...library.remarks];
  for (const runbook of library.runbooks) {
    const absent = absentCallees(runbook, context.runbooks);
    remarks.push(...excusing(runbook, await checkRunbook(runbook, context), absent));
  }
  for (const trigger of library.triggers) remarks.push(...(await checkTrigger(trigger, context.runbooks)));
  return remarks;
}

async function checkTrigger(trigger: TriggerFile, runbooks: Definitions): Promise<Remark[]> {
  const { triggerProblems } = await import('./trigger.ts');
  const slug = runbookName.safeParse(trigger.body.runbook).data ?? '';
  const absent = absentAmong([{ slug, path: ['runbook'] }], runbooks);
  return excusing(trigger, remarksOn(trigger, await triggerProblems(trigger, { runbooks })), absent);
}

function excusing(written: Written, found: readonly Remark[], absent: readonly Problem[]): Remark[] {
  const excused = new Set(absent.map(({ path }) => formatPath(path)));
  return [...found.filter(({ path }) => !excused.has(formatPath(path))), ...remarksOn(written, absent, true)];
}

export async function checkRunbook(runbook: RunbookFile, context: CheckContext): Promise<Remark[]> {
  const { problems, warnings } = checkDefinition(runbook.document.value, context);
  problems.push(...(await sdkProblems(runbook.draft, problems)));
  return [...remarksOn(runbook, problems), ...remarksOn(runbook, warnings, true)];
}

function absentCallees({ draft }: RunbookFile, runbooks: Definitions): Problem[] {
  const calls = placedSteps(draft).flatMap(({ step, path }) =>
    step.type === 'call' ? [{ slug: step.runbook, path: [...path, 'runbook'] }] : [],
  );
  const onAttention = { slug: draft.on_attention?.call ?? '', path: ['on_attention', 'call'] };
  return absentAmong([...calls, onAttention], runbooks);
}

function absentAmong(uses: { slug: string; path: Problem['path'] }[], runbooks: Definitions): Problem[] {
  return uses
    .filter(({ slug }) => slugSchema.safeParse(slug).success && !Object.hasOwn(runbooks, slug))
    .map(({ slug, path }) => ({
      path,
      message: withSuggestion(msg('cli.calleeNotGiven', { slug }), slug, Object.keys(runbooks)),
    }));
}
