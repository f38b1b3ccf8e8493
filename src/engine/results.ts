import type { JsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { isSafeToRepeat } from '../definition/effects.ts';
import type { Step } from '../definition/schema/steps.ts';
import { automaticRetries, innerSteps, withInnerSteps } from '../definition/tree.ts';
import { ExpressionError } from '../expression/index.ts';
import { type Message, msg } from '../text/message.ts';
import { gatesIn } from './gates.ts';
import { namesOf } from './plan.ts';
import { stateOf } from './run-state.ts';
import { admit, charge, sizeOf } from './size.ts';
import type { Aftermath, FailureCause, Gate, SkipReason, StepResult, Tolerated } from './step-state.ts';
import type { Outcome } from './task.ts';
import { after, emit, type Turn } from './turn.ts';

export interface Failure {
  error: Message;
  output?: JsonObject;
  cause?: FailureCause;
  /** Left out, every approval in the step counts as unpassed. */
  gates?: Gate[];
  unskippable?: string[];
  aftermath?: Aftermath;
  permanent?: boolean;
  unrepeatable?: boolean;
  tolerated?: Tolerated[];
  resumable?: boolean;
  undefinedPath?: readonly string[];
}

export function complete(turn: Turn, step: Step, result: Omit<StepResult, 'status'> = {}): void {
  const tooLarge = admit(turn, result.output);
  if (tooLarge)
    fail(turn, step, {
      error: msg('engine.ranButNotKept', { reason: tooLarge }),
      gates: [],
      unskippable: step.type === 'call' ? [] : undefined,
      permanent: true,
      unrepeatable: !isSafeToRepeat(step),
    });
  else end(turn, step, { status: 'completed', ...result });
}

export function fail(turn: Turn, step: Step, given: Failure): void {
  const state = stateOf(turn.run, step);
  const tooLarge = admit(turn, given.output, sizeOf(state.output));
  const output = tooLarge ? undefined : given.output;
  const failure = tooLarge && 'targets' in step && step.targets ? withoutResults(given, tooLarge) : given;
  const error = withMockAdvice(turn, failure);
  charge(turn, error);

  const mayRetry = !failure.permanent && !failure.cause && state.automaticRetries < automaticRetries(step);
  if (mayRetry && 'retry_delay' in step) {
    emit(turn, {
      type: 'attempt_failed',
      step: step.name,
      error,
      output,
      retryAt: after(turn, step.retry_delay),
    });
    return;
  }
  const gates = failure.gates ?? gatesIn([step], turn.run.header.runbook, turn.definitions);
  const cause = failure.cause ?? (gates.length > 0 ? 'gate' : undefined);
  const { unskippable, aftermath, unrepeatable, tolerated, resumable } = failure;
  const left = { gates, unskippable, aftermath, unrepeatable, tolerated, resumable };
  end(turn, step, { status: 'failed', error, output, cause, ...left });

  const { ending } = turn.run;
  if (cause === 'unreachable' && (!ending || ending.status === 'completed')) {
    const reason = msg('engine.stepFailed', { step: step.name, error });
    emit(turn, { type: 'ending_decided', ending: { status: 'failed', error: reason, cause } });
  }
}

/** Runs a step's own rule, and turns a bad expression or value into that step's failure. */
export function failingOnError(turn: Turn, step: Step, rule: () => void, output?: JsonObject): void {
  try {
    rule();
  } catch (error) {
    const failure = failureFrom(error);
    if (!failure) throw error;
    fail(turn, step, { ...failure, output });
  }
}

/** The failure that an error stands for, if it is the runbook's fault and not ours. */
export function failureFrom(error: unknown): Extract<Outcome, { kind: 'failed' }> | undefined {
  if (error instanceof ExpressionError) {
    return { kind: 'failed', error: error.reason, undefinedPath: error.undefinedPath, permanent: true };
  }
  return error instanceof Refusal ? { kind: 'failed', error: error.reason, permanent: true } : undefined;
}

export function end(turn: Turn, step: Step, result: StepResult): void {
  const inner = innerSteps(step);
  if (stateOf(turn.run, step).loop) {
    const keepsLastRound = step.type === 'retry_loop' && result.status === 'completed';
    emit(turn, {
      type: 'variables_restored',
      step: step.name,
      keep: keepsLastRound ? assignedBy(turn, inner) : [],
    });
    if (!keepsLastRound) emit(turn, { type: 'outputs_dropped', steps: namesOf(inner) });
  }
  if (result.status === 'skipped') passOver(turn, inner, result.skipReason ?? 'ended');
  emit(turn, { type: 'step_ended', step: step.name, result });
}

export function skip(turn: Turn, step: Step, skipReason: SkipReason): void {
  end(turn, step, { status: 'skipped', skipReason });
}

/** Marks as skipped those of these steps, and of their inner steps, that have not started. */
export function passOver(turn: Turn, steps: readonly Step[], reason: SkipReason): void {
  const pending = withInnerSteps(steps).filter((step) => stateOf(turn.run, step).status === 'pending');
  if (pending.length > 0) emit(turn, { type: 'steps_passed_over', steps: namesOf(pending), reason });
}

/** Only its results say where a fleet's command has worked, so without them a retry would run it there again. */
function withoutResults(failure: Failure, reason: Message): Failure {
  const error = msg('engine.resultsNotKept', { error: failure.error, reason });
  return { ...failure, error, permanent: true, unrepeatable: true };
}

function assignedBy(turn: Turn, steps: readonly Step[]): string[] {
  return steps.flatMap((step) =>
    step.type === 'set' && stateOf(turn.run, step).status === 'completed' ? Object.keys(step.vars) : [],
  );
}

function withMockAdvice(turn: Turn, { error, undefinedPath = [] }: Failure): Message {
  const [root, step, ...field] = undefinedPath;
  if (root !== 'steps' || step === undefined || !stateOf(turn.run, step).rehearsed) return error;
  const mock = field.reduceRight((inner, key) => `{ ${key}: ${inner} }`, '…');
  return msg('engine.addMock', { error, step, mock });
}
