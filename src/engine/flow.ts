import type { Step, StepOf, StepType } from '../definition/schema/steps.ts';
import { holds } from '../expression/index.ts';
import { applyOnFailure, passFailure } from './jump.ts';
import { mayWaitForPeople } from './plan.ts';
import { failingOnError, skip } from './results.ts';
import { stateOf } from './run-state.ts';
import { ownScope } from './scope.ts';
import { hasEnded, isBehind, needsJudgement } from './step-state.ts';
import { requestApproval } from './steps/approval.ts';
import { ask } from './steps/ask.ts';
import { call } from './steps/call.ts';
import { forEach } from './steps/for-each.ts';
import { checkItem } from './steps/item-check.ts';
import { parallel } from './steps/parallel.ts';
import { assert, branch, notify, set, wait } from './steps/plain.ts';
import { sendRequest, sendsRequests } from './steps/request.ts';
import { retryLoop } from './steps/retry-loop.ts';
import { emit, type FailurePolicy, isDue, type Progress, type RunSteps, type Turn } from './turn.ts';

/** A step type's rule is called on every turn until the step has ended. */
type Rule<Type extends StepType> = (
  turn: Turn,
  step: StepOf<Type>,
  runSteps: RunSteps,
  policy: FailurePolicy,
) => void;

const RULES: { [Type in StepType]: Rule<Type> } = {
  command: sendRequest,
  script: sendRequest,
  http: sendRequest,
  aws: sendRequest,
  wait_until: sendRequest,
  approval: requestApproval,
  retry_loop: retryLoop,
  for_each: forEach,
  parallel,
  call,
  ask,
  notify,
  set,
  branch,
  assert,
  wait,
};

// Past either, a turn gives way: its entry stays small, and other runs get the processor.
const CHANGES_PER_TURN = 500;
const BYTES_PER_TURN = 1024 * 1024;

/** Takes a list of steps as far as it can go now. It keeps no cursor: the steps' states say where it is. */
export function runSteps(turn: Turn, steps: readonly Step[], policy: FailurePolicy): Progress {
  const { ending } = turn.run;
  for (let index = 0; turn.run.ending === ending; ) {
    const step = steps[index];
    if (!step) return 'done';
    const state = stateOf(turn.run, step);
    if (isBehind(state)) {
      index += 1;
      continue;
    }
    const halt = state.status === 'failed' ? recover(turn, step, policy) : work(turn, step, policy);
    if (halt) return halt;
    // Its `on_failure` may have gone back.
    if (state.status === 'failed') index = 0;
  }
  return 'waiting';
}

function recover(turn: Turn, step: Step, policy: FailurePolicy): Progress | undefined {
  if (applyOnFailure(turn, step)) return undefined;
  if (policy === 'carry_on') {
    passFailure(turn, step);
    return undefined;
  }
  const wantsPerson = policy === 'pause' || needsJudgement(stateOf(turn.run, step));
  if (!wantsPerson || !mayWaitForPeople(turn, step.name)) return 'aborted';
  turn.blockedAt = step.name;
  return 'waiting';
}

function work(turn: Turn, step: Step, policy: FailurePolicy): Progress | undefined {
  const { status, retrying, wakeAt } = stateOf(turn.run, step);
  if (retrying && !isDue(turn, wakeAt)) return 'waiting';
  if ((retrying || status === 'pending') && mustGiveWay(turn, step)) {
    turn.yielded = true;
    return 'waiting';
  }
  failingOnError(turn, step, () => {
    if (retrying) emit(turn, { type: 'attempt_started', step: step.name });
    if (status !== 'pending' || start(turn, step)) proceed(turn, step.type, step, policy);
  });
  const state = stateOf(turn.run, step);
  return hasEnded(state) || state.retrying ? undefined : 'waiting';
}

function mustGiveWay(turn: Turn, step: Step): boolean {
  if (turn.sender === undefined && sendsRequests(step)) return true;
  return turn.changes.length > CHANGES_PER_TURN || turn.bytes > BYTES_PER_TURN;
}

function start(turn: Turn, step: Step): boolean {
  emit(turn, { type: 'step_started', step: step.name });
  if (step.if !== undefined && !holds(step.if, ownScope(turn, step.name))) {
    skip(turn, step, 'condition');
    return false;
  }
  checkItem(turn, step);
  return true;
}

function proceed<Type extends StepType>(
  turn: Turn,
  type: Type,
  step: StepOf<Type>,
  policy: FailurePolicy,
): void {
  RULES[type](turn, step, runSteps, policy);
}
