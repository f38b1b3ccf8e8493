import type { Actor, Surface } from '../core/actor.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { Inputs } from '../definition/schema/input.ts';
import type { Recipients } from '../definition/schema/values.ts';
import type { Message } from '../text/message.ts';
import type { ChildEnd, ChildRequest, Ending, RunStatus, StepItems, Wait } from './run-state.ts';
import type { ActionName, Preview, StepResult, StepState, Tolerated } from './step-state.ts';

/**
 * What a journal records: facts, which later code folds and never decides again.
 * This is a stored format. Add to it freely; changing or removing anything takes a migration.
 */
export type Change = RunChange | StepChange | RequestChange | ChildChange;

type RunChange =
  | { type: 'run_began'; limitAt?: number }
  | { type: 'limit_lifted' }
  | { type: 'yield_changed'; yielded: boolean }
  | { type: 'status_changed'; status: RunStatus; wait?: Wait }
  | { type: 'reminded'; step: string; to?: Recipients }
  /** The runbook that a reminder calls could not be started. */
  | { type: 'page_failed'; error: Message }
  | { type: 'ending_decided'; ending: Ending }
  | { type: 'loosely_approved' }
  | { type: 'doubts_left'; doubts: StepItems[] }
  | { type: 'variables_set'; vars: JsonObject }
  | { type: 'notified'; step: string; message: string; to?: Recipients; broadcast: boolean }
  | { type: 'steps_passed_over'; steps: string[]; reason: NonNullable<StepResult['skipReason']> }
  /** `anew`: a new round, so their starts count from zero again. */
  | { type: 'steps_reset'; steps: string[]; anew: boolean }
  | { type: 'outputs_dropped'; steps: string[] }
  | { type: 'steps_adopted'; steps: [string, StepState][] }
  /** Back to the variables from before this loop, but for those kept. */
  | { type: 'variables_restored'; step: string; keep: string[] }
  | { type: 'failure_passed'; step: string; isCleanup: boolean; item?: string }
  | {
      type: 'acted';
      action: ActionName;
      by: Actor;
      surface: Surface;
      comment?: string;
      step?: string;
      attempt?: number;
    };

export type StepChange = { step: string } & (
  | { type: 'step_started' }
  | { type: 'step_slept'; until: number }
  | { type: 'attempt_failed'; error: Message; output?: JsonObject; retryAt: number }
  | { type: 'attempt_started' }
  | { type: 'step_ended'; result: StepResult }
  | { type: 'step_reopened' }
  | { type: 'approval_requested'; message?: string; expiresAt?: number }
  | { type: 'approval_given'; by: string; comment?: string }
  | { type: 'approval_escalated'; expiresAt: number }
  | { type: 'input_requested'; message: string; fields: Inputs; expiresAt?: number }
  | { type: 'loop_entered'; items: Json[] }
  | {
      type: 'round_ended';
      result?: Json;
      hadFailure?: boolean;
      blemished?: boolean;
      tolerated?: Tolerated[];
      unrepeatable?: boolean;
    }
  | { type: 'round_started'; round: number }
);

type RequestChange =
  | {
      type: 'request_claimed';
      step: string;
      sender: string;
      rehearsal: boolean;
      isPoll: boolean;
      preview: Preview;
    }
  | { type: 'request_taken_over'; sender: string }
  | { type: 'receipt_kept'; receipt: Json }
  | { type: 'request_stopping'; when: 'now' | 'when_done' }
  | { type: 'poll_missed'; step: string; error?: Message; nextAt: number };

type ChildChange =
  | { type: 'child_requested'; child: ChildRequest }
  | { type: 'child_cancelled'; id: string; abandon: boolean }
  | { type: 'child_ended'; id: string; end: ChildEnd; failedCleanup?: StepItems[] };

/** The changes of one decision, stored together or not at all. */
export interface Entry {
  seq: number;
  at: number;
  changes: Change[];
}
