import { isJsonObject, type Json, own } from '../core/json.ts';
import type { Problem } from '../core/refusal.ts';
import { type RunFamily, waitingMember } from '../engine/family.ts';
import { definitionOf } from '../engine/plan.ts';
import { type RunState, stateOf } from '../engine/run-state.ts';
import { scopeOf, startingNames, type Viewpoint } from '../engine/scope.ts';
import { ExpressionError, holds, referencesOfExpression, type Scope } from '../expression/index.ts';
import { type Message, msg } from '../text/message.ts';
import { shorten } from '../text/shorten.ts';
import { mockAdvice } from './missing-mocks.ts';
import type { Trial } from './trial.ts';

const SHOWN_LENGTH = 200;

/** A run whose callee waits for a person waits with it. */
export function statusOf(family: RunFamily): RunState['status'] {
  return (waitingMember(family) ?? family).run.status;
}

export function unmetExpectations(trial: Trial, family: RunFamily, view: Viewpoint): Problem[] {
  const { status: expected, steps, that } = trial.test.expect;
  const actual = statusOf(family);
  const problems: Problem[] = [];
  if (actual !== expected) {
    const message = because(msg('simulation.wrongStatus', { expected, actual }), reasonOf(family));
    problems.push({ path: ['expect', 'status'], message });
  }
  for (const [step, wanted] of Object.entries(steps)) {
    const { status, error } = stateOf(family.run, step);
    // The loop or the call in which a run has paused counts as failed.
    const reached = actual === 'paused' && ['running', 'waiting_child'].includes(status) ? 'failed' : status;
    if (reached === wanted) continue;
    const message = msg('simulation.wrongStepStatus', { step, expected: wanted, actual: reached });
    problems.push({ path: ['expect', 'steps', step], message: because(message, error) });
  }
  return problems.concat(that.flatMap((condition, index) => checkCondition(trial, view, condition, index)));
}

function reasonOf(family: RunFamily): Message | undefined {
  const { run } = waitingMember(family) ?? family;
  if (!run.wait) return run.ending?.error;
  const { error } = stateOf(run, run.wait.step);
  return error && msg('simulation.stepFailed', { step: run.wait.step, error });
}

function checkCondition(trial: Trial, view: Viewpoint, that: string, index: number): Problem[] {
  const path = ['expect', 'that', index];
  const scope = finalScope(view);
  try {
    if (holds(that, scope)) return [];
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const message = msg('simulation.cannotEvaluate', { that, reason: error.reason });
    return [{ path, message }, ...mockAdvice(trial, view, error.reason)];
  }
  const values = valuesReadBy(that, scope).join(', ');
  const message = values
    ? msg('simulation.notTrueWith', { that, values })
    : msg('simulation.notTrue', { that });
  return [{ path, message }];
}

function finalScope(view: Viewpoint): Scope {
  const { steps, finally: cleanup } = definitionOf(view);
  const outermost = steps[0] ?? cleanup[0];
  return outermost
    ? scopeOf(view, outermost.name)
    : { names: { ...startingNames(view.run.header, view), steps: {}, ctx: {} }, now: view.now };
}

function valuesReadBy(condition: string, { names }: Scope): string[] {
  const shown = referencesOfExpression(condition).flatMap(({ path }) => {
    let value: Json = names;
    const reached: string[] = [];
    for (const key of path) {
      const inner: Json | undefined = isJsonObject(value) ? own(value, key) : undefined;
      if (inner === undefined) break;
      value = inner;
      reached.push(key);
    }
    return reached.length > 0 ? `${reached.join('.')} = ${shorten(JSON.stringify(value), SHOWN_LENGTH)}` : [];
  });
  return [...new Set(shown)];
}

function because(first: Message, second: Message | undefined): Message {
  return second ? msg('core.sentences', { first, second }) : first;
}
