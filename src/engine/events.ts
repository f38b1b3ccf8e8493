import type { Actor, Role, Surface } from '../core/actor.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { ChildEnd, StepItems } from './run-state.ts';
import type { ActionName, Aftermath, Gate, StepState, Tolerated } from './step-state.ts';
import type { Outcome } from './task.ts';

/** Someone who acts on a run, with their standing at that moment. */
export interface Participant {
  actor: Actor;
  role: Role;
  /** Whether they may start the top-level runbook. */
  mayRun: boolean;
}

/** The caller has checked what a role allows; the engine checks whom the step names. */
export interface Act extends Participant {
  type: 'act';
  action: ActionName;
  surface: Surface;
  step?: string;
  attempt?: number;
  comment?: string;
  answers?: JsonObject;
  /** Whether a second cancel abandons the clean-up. Left out, it does unless it looks like a double press. */
  abandon?: boolean;
}

export interface ChildReport extends ChildEnd {
  ctx?: JsonObject;
  /** A branch's steps. */
  steps?: [string, StepState][];
  /** The approvals that it left unpassed. Left out, that is all of them. */
  gates?: Gate[];
  /** Likewise, the steps that may not be skipped and that it left undone. */
  unskippable?: string[];
  aftermath?: Aftermath;
  unrepeatable?: boolean;
  looselyApproved?: boolean;
  blemished?: boolean;
  tolerated?: Tolerated[];
  failedCleanup?: StepItems[];
  doubts?: StepItems[];
}

/** All but `act` may arrive late or twice, and then change nothing. */
export type RunEvent =
  | Act
  | { type: 'wake' }
  | { type: 'lock_acquired' }
  | { type: 'outcome'; ticket: number; outcome: Outcome }
  | { type: 'receipt'; ticket: number; receipt: Json }
  | { type: 'sender_lost'; ticket: number }
  | { type: 'child_reported'; id: string; report: ChildReport }
  | { type: 'parent_cancelled'; abandon: boolean };
