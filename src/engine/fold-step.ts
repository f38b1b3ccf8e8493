import type { JsonObject } from '../core/json.ts';
import type { StepChange } from './changes.ts';
import { type StepState, UNSTARTED } from './step-state.ts';

/** A step as it is before a start: only its counts and who last acted on it are left. */
export function cleared({ attempt, starts, manualRetries, lastAct }: StepState): StepState {
  return { ...UNSTARTED, attempt, starts, manualRetries, lastAct };
}

export function foldStep(state: StepState, change: StepChange, at: number, ctx: JsonObject): StepState {
  const { question, loop } = state;
  switch (change.type) {
    case 'step_started':
      return { ...attempted(state, at), starts: state.starts + 1, previousOutput: state.previousOutput };
    case 'attempt_started':
      return {
        ...attempted(state, at),
        automaticRetries: state.automaticRetries + 1,
        previousOutput: state.output,
      };
    case 'attempt_failed':
      return { ...state, error: change.error, output: change.output, wakeAt: change.retryAt, retrying: true };
    case 'step_slept':
      return { ...state, wakeAt: change.until };
    case 'step_ended':
      return {
        ...state,
        // A skip keeps the failure that it follows; success forgets a missed poll.
        ...(change.result.status === 'completed' && { error: undefined }),
        ...change.result,
        endedAt: at,
        wakeAt: undefined,
        retrying: undefined,
        previousOutput: undefined,
        loop: undefined,
      };
    case 'step_reopened':
      return { ...cleared(state), manualRetries: state.manualRetries + 1, previousOutput: state.output };
    case 'approval_requested':
    case 'input_requested': {
      const fields = change.type === 'input_requested' ? change.fields : undefined;
      return {
        ...state,
        status: fields ? 'awaiting_input' : 'awaiting_approval',
        wakeAt: change.expiresAt,
        question: { message: change.message, fields, escalated: false, approvals: [] },
      };
    }
    case 'approval_given': {
      const given = { by: change.by, comment: change.comment };
      return { ...state, question: question && { ...question, approvals: [...question.approvals, given] } };
    }
    case 'approval_escalated':
      return { ...state, wakeAt: change.expiresAt, question: question && { ...question, escalated: true } };
    case 'loop_entered':
      return {
        ...state,
        loop: { round: 0, items: change.items, results: [], outerCtx: ctx, hadFailure: false },
      };
    case 'round_ended': {
      if (!loop) return state;
      const results = change.result === undefined ? loop.results : [...loop.results, change.result];
      return {
        ...state,
        loop: { ...loop, results, hadFailure: loop.hadFailure || change.hadFailure === true },
      };
    }
    case 'round_started':
      return { ...state, wakeAt: undefined, loop: loop && { ...loop, round: change.round } };
  }
}

function attempted(state: StepState, at: number): StepState {
  return { ...cleared(state), status: 'running', attempt: state.attempt + 1, startedAt: at };
}
