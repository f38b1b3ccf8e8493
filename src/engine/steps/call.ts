import { type JsonObject, mapValues } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import { LIMITS } from '../../definition/limits.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { renderValue } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { nextChildId } from '../call-budget.ts';
import type { ChildReport } from '../events.ts';
import { definitionOf } from '../plan.ts';
import { previewOf } from '../preview.ts';
import { complete, end, fail } from '../results.ts';
import { type ChildLink, type ChildRequest, stateOf } from '../run-state.ts';
import { ownScope } from '../scope.ts';
import { admitOrRefuse } from '../size.ts';
import { emit, type Turn } from '../turn.ts';

type Call = StepOf<'call'>;

export function call(turn: Turn, step: Call): void {
  const { status, attempt } = stateOf(turn.run, step);
  if (status !== 'running') return;
  const scope = ownScope(turn, step.name);
  const given = mapValues(step.inputs, (value) => renderValue(value, scope));
  requestCall(turn, { kind: step.mode, runbook: step.runbook, step: step.name, attempt }, given);
}

export function requestCall(turn: Turn, request: Omit<ChildRequest, 'id'>, given: JsonObject): void {
  const { header } = turn.run;
  const { runbook } = request;
  const chain = [...(header.parent?.callers ?? []), header.runbook];
  if (chain.includes(runbook)) {
    throw new Refusal('conflict', msg('engine.callCycle', { chain: [...chain, runbook].join(' → ') }));
  }
  if (chain.length > LIMITS.callDepth) {
    throw new Refusal(
      'conflict',
      msg('engine.callTooDeep', { depth: chain.length, limit: LIMITS.callDepth }),
    );
  }
  if (!Object.hasOwn(turn.definitions, runbook))
    throw new Refusal('not_found', msg('engine.calleeMissing', { runbook }));

  const inputs = resolveInputs(definitionOf(turn, runbook).inputs, given);
  admitOrRefuse(turn, inputs);
  emit(turn, { type: 'child_requested', child: { ...request, id: nextChildId(turn.run), inputs } });
}

export function receiveCallReport(turn: Turn, step: Call, child: ChildLink, report: ChildReport): void {
  const { gates, aftermath, unrepeatable } = report;
  if (child.cancel) {
    end(turn, step, { status: 'skipped', skipReason: 'ended', gates, aftermath });
  } else if (report.status === 'completed' || report.status === 'started') {
    const preview = previewOf(step, ownScope(turn, step.name));
    complete(turn, step, { output: { ...report.ctx, execution_mode: step.mode }, preview, unrepeatable });
  } else {
    const reason = report.error ?? msg('engine.wasCancelled');
    const error =
      report.number === undefined
        ? reason
        : msg('engine.calleeFailed', { runbook: step.runbook, number: report.number, reason });
    fail(turn, step, { error, gates, cause: report.cause, unrepeatable });
  }
}
