import type { JsonObject } from '../core/json.ts';
import type { StepChange } from './changes.ts';
import { type StepResult, type StepState, UNSTARTED } from './step-state.ts';
import { toleratedIn } from './tolerated.ts';

/** A step as it is before a start: only its counts and who last acted on it are left. */
export function cleared({ attempt, starts, manualRetries, lastAct }: StepState): StepState {
  return { ...UNSTARTED, attempt, starts, manualRetries, lastAct };
}

/** A step that is to run again. It goes on from its last output, so that a fleet's retry covers only what failed. */
export function reopened(state: StepState): StepState {
  return { ...cleared(state), previousOutput: state.output ?? state.previousOutput, leftOff: state.leftOff };
}

export function foldStep(state: StepState, change: StepChange, at: number, ctx: JsonObject): StepState {
  const { question, loop } = state;
  switch (change.type) {
    case 'step_started':
      return {
        ...attempted(state, at),
        ...state.leftOff,
        starts: state.starts + 1,
        previousOutput: state.previousOutput,
      };
    case 'attempt_started':
      return {
        ...attempted(state, at),
        automaticRetries: state.automaticRetries + 1,
        previousOutput: state.output ?? state.previousOutput,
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
        // Stored as JSON, a member that is undefined is not there, so it must never erase one.
        output: change.result.output ?? state.output,
        unrepeatable: change.result.unrepeatable ?? state.unrepeatable,
        endedAt: at,
        wakeAt: undefined,
        retrying: undefined,
        previousOutput: endsWithoutNews(change.result) ? state.previousOutput : undefined,
        loop: undefined,
        cutAt:
          loop && change.result.skipReason === 'ended' ? { round: loop.round, items: loop.items } : undefined,
        leftOff: change.result.resumable
          ? { loop, blemished: state.blemished, tolerated: state.tolerated, unrepeatable: state.unrepeatable }
          : undefined,
      };
    case 'step_reopened':
      return { ...reopened(state), manualRetries: state.manualRetries + 1 };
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
        loop: { round: 0, ended: 0, items: change.items, results: [], outerCtx: ctx, hadFailure: false },
      };
    case 'round_ended': {
      if (!loop) return state;
      const results = change.result === undefined ? loop.results : [...loop.results, change.result];
      return {
        ...state,
        // The next round resets the steps that these come from.
        blemished: state.blemished || change.blemished,
        tolerated: toleratedIn([state, change]),
        unrepeatable: state.unrepeatable || change.unrepeatable,
        loop: {
          ...loop,
          ended: loop.round + 1,
          results,
          hadFailure: loop.hadFailure || change.hadFailure === true,
        },
      };
    }
    case 'round_started':
      return { ...state, wakeAt: undefined, loop: loop && { ...loop, round: change.round } };
  }
}

/** An attempt that was stopped, or failed with no output, must not make the next forget where a fleet has worked. */
function endsWithoutNews({ status, skipReason, output }: StepResult): boolean {
  return output === undefined && (status === 'failed' || status === 'cancelled' || skipReason === 'ended');
}

function attempted(state: StepState, at: number): StepState {
  return { ...cleared(state), status: 'running', attempt: state.attempt + 1, startedAt: at };
}
