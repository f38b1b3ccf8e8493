import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { chainFault } from '../../definition/call-chain.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { renderFields } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { nextChildId } from '../call-budget.ts';
import type { ChildReport } from '../events.ts';
import { callersOf } from '../lineage.ts';
import { definitionOf } from '../plan.ts';
import { previewOf } from '../preview.ts';
import { complete, end, fail } from '../results.ts';
import { type ChildLink, type ChildRequest, type StepItems, stateOf } from '../run-state.ts';
import { ownScope } from '../scope.ts';
import { admitOrRefuse } from '../size.ts';
import { emit, type Turn } from '../turn.ts';
import { itemAt } from './for-each.ts';

type Call = StepOf<'call'>;

export function call(turn: Turn, step: Call): void {
  const { status, attempt } = stateOf(turn.run, step);
  if (status !== 'running') return;
  const scope = ownScope(turn, step.name);
  const given = renderFields(step.inputs, scope);
  requestCall(turn, { kind: step.mode, runbook: step.runbook, step: step.name, attempt }, given);
}

export function requestCall(turn: Turn, request: Omit<ChildRequest, 'id'>, given: JsonObject): void {
  const { runbook } = request;
  const fault = chainFault([...callersOf(turn, request), runbook]);
  if (fault) throw new Refusal('conflict', fault);
  if (!Object.hasOwn(turn.definitions, runbook))
    throw new Refusal('not_found', msg('engine.calleeMissing', { runbook }));

  const inputs = resolveInputs(definitionOf(turn, runbook).inputs, given);
  admitOrRefuse(turn, inputs);
  emit(turn, { type: 'child_requested', child: { ...request, id: nextChildId(turn.run), inputs } });
}

/** What a callee says of its steps, in its caller's terms. The caller's card is the only one that people see. */
export function inCallersTerms(
  turn: Turn,
  child: ChildLink,
  reported: StepItems[] | undefined,
): StepItems[] | undefined {
  if (!reported?.length || child.step === undefined) return undefined;
  const item = itemAt(turn, child.step);
  return reported.map(({ step, items }) => ({
    step: step.includes('/') ? step : `${child.runbook}/${step}`,
    items: item === undefined ? items : items.length === 0 ? [item] : items.map((own) => `${item}/${own}`),
  }));
}

export function receiveCallReport(turn: Turn, step: Call, child: ChildLink, report: ChildReport): void {
  const { gates, unskippable, unrepeatable, tolerated } = report;
  // An asynchronous child that a cancel overtook goes on, and a doubt must reach our caller and whoever may retry.
  const mayHaveActed = report.status === 'started' || report.cause === 'unknown';
  const aftermath = report.aftermath ?? (mayHaveActed ? 'may_have_taken_effect' : undefined);
  const left = { gates, unskippable, aftermath, unrepeatable, tolerated };
  if (child.cancel) {
    end(turn, step, { status: 'skipped', skipReason: 'ended', ...left });
  } else if (report.status === 'completed' || report.status === 'started') {
    const preview = previewOf(step, ownScope(turn, step.name));
    const output = { ...report.ctx, execution_mode: step.mode };
    complete(turn, step, { output, preview, unrepeatable, blemished: report.blemished, tolerated });
  } else {
    const reason = report.error ?? msg('engine.wasCancelled');
    const error =
      report.number === undefined
        ? reason
        : msg('engine.calleeFailed', { runbook: step.runbook, number: report.number, reason });
    fail(turn, step, { error, cause: report.cause, ...left });
  }
}
