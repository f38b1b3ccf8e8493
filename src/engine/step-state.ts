import type { Actor } from '../core/actor.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { Inputs } from '../definition/schema/input.ts';
import type { Message } from '../text/message.ts';

export type StepStatus =
  | 'pending'
  | 'running'
  | 'completed'
  | 'failed'
  | 'skipped'
  | 'awaiting_approval'
  | 'awaiting_input'
  | 'waiting_child'
  | 'cancelled';

/** Why a step failed, where that changes what may follow. `gate`: it leaves an approval unpassed. */
export type FailureCause = 'rejected' | 'expired' | 'unknown' | 'gate' | 'unreachable';

/** `item`: a person skipped the rest of the round. `ended`: the run or the attempt ended first. */
export type SkipReason = 'condition' | 'jump' | 'on_failure' | 'person' | 'item' | 'ended';

/** What may be true of a request that was stopped after it was sent. */
export type Aftermath = 'may_have_taken_effect' | 'may_be_running';

export const ACTIONS = ['approve', 'reject', 'answer', 'retry', 'skip', 'skip_item', 'cancel'] as const;
export type ActionName = (typeof ACTIONS)[number];

interface ActRecord {
  action: Exclude<ActionName, 'cancel'>;
  by: Actor;
  comment?: string;
}

/** An approval step, in this runbook or a called one. */
export interface Gate {
  runbook: string;
  step: string;
}

/** The instances on which a fleet's step failed, and completed all the same within its `max_errors`. */
export interface Tolerated {
  runbook: string;
  step: string;
  instances: string[];
}

/** What a step sends, with the values that are known filled in. */
export interface Preview {
  connection?: string;
  target?: string;
  detail?: string;
}

/** What an `approval` or `ask` step put to people. */
interface Question {
  message?: string;
  fields?: Inputs;
  escalated: boolean;
  approvals: { by: string; comment?: string }[];
}

export interface LoopState {
  /** From 0. */
  round: number;
  /** How many rounds of a `for_each` are over. */
  ended: number;
  items: Json[];
  results: Json[];
  /** The variables from before the loop. */
  outerCtx: JsonObject;
  /** A round had a failure that clean-up went past. */
  hadFailure: boolean;
}

export interface StepResult {
  status: 'completed' | 'failed' | 'skipped' | 'cancelled';
  output?: JsonObject;
  error?: Message;
  cause?: FailureCause;
  gates?: Gate[];
  /** The steps that may not be skipped and that a call's child, or a loop that was cut short, left undone. */
  unskippable?: string[];
  skipReason?: SkipReason;
  aftermath?: Aftermath;
  /** It did its work, or may have, without completing. Only a person may have it done again. */
  unrepeatable?: boolean;
  /** In one of its finished rounds, or in the run that it called, a step stayed failed, or was skipped after failing. */
  blemished?: boolean;
  /** Its own, or those of its finished rounds or of the run that it called, whose outputs are gone. */
  tolerated?: Tolerated[];
  /** A loop that failed between two rounds. A retry goes on from there. */
  resumable?: boolean;
  /** Not run, as this is a test run; the output is its mock. */
  rehearsed?: boolean;
  preview?: Preview;
}

export interface StepState extends Omit<StepResult, 'status'> {
  status: StepStatus;
  /** Rises with every start, retry and round, so that a button can name the one that it was made for. */
  attempt: number;
  starts: number;
  automaticRetries: number;
  manualRetries: number;
  startedAt?: number;
  endedAt?: number;
  /** When its wait, delay or question ends. */
  wakeAt?: number;
  /** Between a failed attempt and its automatic retry. */
  retrying?: boolean;
  /** It failed, and the run went on regardless. */
  passed?: boolean;
  previousOutput?: JsonObject;
  polls?: number;
  question?: Question;
  loop?: LoopState;
  /** Where a loop was when its run ended. */
  cutAt?: Pick<LoopState, 'round' | 'items'>;
  /** What the retry of a `resumable` loop starts with. */
  leftOff?: Pick<StepState, 'loop' | 'blemished' | 'tolerated' | 'unrepeatable'>;
  lastAct?: ActRecord;
}

/** Every member is there from the start: states of one shape are copied and read several times faster. */
export const UNSTARTED: StepState & Record<keyof StepState, unknown> = {
  status: 'pending',
  attempt: 0,
  starts: 0,
  automaticRetries: 0,
  manualRetries: 0,
  output: undefined,
  error: undefined,
  cause: undefined,
  gates: undefined,
  unskippable: undefined,
  skipReason: undefined,
  aftermath: undefined,
  unrepeatable: undefined,
  resumable: undefined,
  rehearsed: undefined,
  preview: undefined,
  startedAt: undefined,
  endedAt: undefined,
  wakeAt: undefined,
  retrying: undefined,
  passed: undefined,
  blemished: undefined,
  tolerated: undefined,
  previousOutput: undefined,
  polls: undefined,
  question: undefined,
  loop: undefined,
  cutAt: undefined,
  leftOff: undefined,
  lastAct: undefined,
};

export function hasEnded({ status }: StepState): boolean {
  return status === 'completed' || status === 'failed' || status === 'skipped' || status === 'cancelled';
}

/** Whether the run has nothing more to do about this step. */
export function isBehind(state: StepState): boolean {
  return hasEnded(state) && (state.status !== 'failed' || state.passed === true);
}

/** Whether the run went on although this step had failed. */
export function isBlemish({ passed, blemished, status, skipReason, error }: StepState): boolean {
  const skippedAfterFailing = status === 'skipped' && skipReason !== 'ended' && error !== undefined;
  return skippedAfterFailing || passed === true || blemished === true;
}

export function awaitsPerson({ status }: StepState): boolean {
  return status === 'awaiting_approval' || status === 'awaiting_input';
}

/** No `on_failure`, loop or caller may absorb or repeat such a failure. */
export function needsJudgement({ cause }: Pick<StepState, 'cause'>): boolean {
  return cause === 'unknown' || cause === 'gate' || cause === 'unreachable';
}
