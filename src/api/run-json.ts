import type { Step } from '../definition/schema/steps.ts';
import { innerSteps } from '../definition/tree.ts';
import { type RunFamily, waitingMember } from '../engine/family.ts';
import { cleanupSteps, definitionOf, mainSteps, type PinnedRun, placeOf } from '../engine/plan.ts';
import { isFinal, stateOf } from '../engine/run-state.ts';
import { runUrl } from '../services/links.ts';
import type { LogLine, RunRow } from '../services/runs/index.ts';
import { msg } from '../text/message.ts';
import type { Locale } from '../text/translate.ts';
import { spanText } from '../views/card.ts';
import type { ViewContext } from '../views/context.ts';
import { failsAt } from '../views/run/deadline.ts';
import { whoDecides } from '../views/run/request.ts';
import { warningLines } from '../views/run/warnings.ts';
import type { Line } from '../views/run/words.ts';
import { textJson, timeJson } from './json-values.ts';
import type { Audience } from './route.ts';
import type { LogLineJson, RunJson, RunRowJson, StepJson, WaitingJson } from './wire.ts';

export function runRowJson(row: RunRow, { publicUrl }: Audience): RunRowJson {
  return {
    id: row.id,
    number: row.number,
    runbook: row.runbook,
    mode: row.mode,
    status: row.status,
    url: runUrl(publicUrl, row),
    started_by: row.startedBy.id,
    started_by_trigger: row.startedBy.type ?? null,
    started_at: timeJson(row.startedAt),
    ended_at: timeJson(row.endedAt),
    parent_id: row.parentId ?? null,
  };
}

export function runJson(family: RunFamily, audience: Audience): RunJson {
  const { header, status, updatedAt, ending, ctx, children, failedCleanup } = family.run;
  const row: RunRow = {
    ...header,
    status,
    endedAt: isFinal(status) ? updatedAt : undefined,
    parentId: header.parent?.id,
    threadId: header.thread.id,
  };
  const view = viewContextOf(audience, updatedAt);
  const stepsJson = (steps: readonly Step[]): StepJson[] =>
    steps.map((step) => stepJson(family, step, audience.locale));
  return {
    ...runRowJson(row, audience),
    name: definitionOf(family).name,
    inputs: header.inputs,
    trigger: header.trigger,
    ctx,
    error: textJson(ending?.error, audience.locale),
    cancelled_by: ending?.by?.id ?? null,
    waiting: waitingJson(family, view),
    steps: stepsJson(mainSteps(family)),
    finally: stepsJson(cleanupSteps(family)),
    failed_cleanup: failedCleanup.map(({ step }) => step),
    warnings: linesJson(warningLines(family, view)),
    children: children.map(({ id, kind, runbook, step = null, ended }) => {
      const awaited = family.children.find(({ run }) => run.header.id === id);
      const status = ended?.status ?? awaited?.run.status ?? 'running';
      return { id, kind, runbook, step, status, run: awaited && runJson(awaited, audience) };
    }),
  };
}

export function logLineJson(
  { at, error, preview, aftermath, ...line }: LogLine,
  locale: Locale,
): LogLineJson {
  return {
    at: timeJson(at),
    ...line,
    request: preview,
    error: textJson(error, locale) ?? undefined,
    aftermath,
  };
}

export function viewContextOf({ locale, publicUrl }: Audience, now: number): ViewContext {
  return { locale, now, urlOf: runUrl.bind(null, publicUrl) };
}

export function linesJson(lines: Line[]): string[] {
  return [...new Set(lines.map((line) => line.map(spanText).join('')))].filter(Boolean);
}

function waitingJson(family: RunFamily, view: ViewContext): WaitingJson | null {
  const member = waitingMember(family);
  if (!member?.run.wait) return null;
  const { header, status, wait } = member.run;
  const expiresAt =
    failsAt(member, wait, member === family ? [] : [family]) ?? stateOf(member.run, wait.step).wakeAt;
  return {
    run: header.id,
    status,
    step: wait.step,
    attempt: wait.attempt,
    since: timeJson(wait.since),
    expires_at: timeJson(expiresAt),
    who: status === 'paused' ? [] : linesJson(whoDecides(member, wait, view, false)),
  };
}

function stepJson(pinned: PinnedRun, step: Step, locale: Locale): StepJson {
  const { run } = pinned;
  const state = stateOf(run, step);
  const { question, cutAt, loop = cutAt, lastAct, preview } = state;
  const inner = innerSteps(step);
  const branchOf = (each: Step): string | undefined =>
    step.type === 'parallel'
      ? step.branches.find(({ steps }) => steps.some(({ name }) => name === each.name))?.name
      : undefined;
  // A client that reads only the top-level steps must still see where to act.
  const heldAt =
    run.wait && placeOf(pinned, run.wait.step).parent === step ? stateOf(run, run.wait.step) : undefined;
  const doubt = state.aftermath && msg(`views.${state.aftermath}`, { step: step.name });
  return {
    name: step.name,
    type: step.type,
    status: heldAt ? 'failed' : state.status,
    output: state.output ?? null,
    error: textJson((heldAt ?? state).error ?? doubt, locale),
    attempt: state.attempt,
    retry_count: state.manualRetries,
    automatic_retries: state.automaticRetries,
    started_at: timeJson(state.startedAt),
    ended_at: timeJson(state.endedAt),
    may_have_taken_effect: state.aftermath !== undefined || state.cause === 'unknown',
    may_be_running: state.aftermath === 'may_be_running',
    cause: state.cause,
    skip_reason: state.skipReason,
    request: state.rehearsed ? undefined : preview,
    would_have_sent: state.rehearsed ? (preview ?? {}) : undefined,
    message: question?.message,
    fields: question?.fields,
    approvals: step.type === 'approval' ? (question?.approvals ?? []) : undefined,
    last_act: lastAct && { action: lastAct.action, by: lastAct.by.id, comment: lastAct.comment },
    round: loop?.round,
    rounds: loop && (step.type === 'retry_loop' ? step.max_attempts : loop.items.length),
    item: loop?.items[loop.round],
    steps:
      inner.length > 0
        ? inner.map((each) => ({ ...stepJson(pinned, each, locale), branch: branchOf(each) }))
        : undefined,
  };
}
