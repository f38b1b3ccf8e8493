import type { Actor } from '../core/actor.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { Message } from '../text/message.ts';
import type { Parentage, RunHeader } from './header.ts';
import { type FailureCause, type StepState, UNSTARTED } from './step-state.ts';

export const RUN_STATUSES = [
  'queued',
  'running',
  'paused',
  'awaiting_approval',
  'awaiting_input',
  'completed',
  'failed',
  'cancelling',
  'cancelled',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];
type FinalStatus = 'completed' | 'failed' | 'cancelled';

/** The one request that a run has in flight. It is also the claim: only `sender` may send it. */
export interface Request {
  step: string;
  /** Rises with every request and takeover, so that a late outcome matches nothing. */
  ticket: number;
  firstTicket: number;
  sender: string;
  sentAt: number;
  rehearsal: boolean;
  receipt?: Json;
  stop?: 'now' | 'when_done';
}

/** The step at which a run waits for a person. */
export interface Wait {
  step: string;
  attempt: number;
  since: number;
  /** When a pause makes the run fail. */
  expiresAt?: number;
  remindAt?: number;
}

/** How the run will end, once its work has stopped and its clean-up has run. */
export interface Ending {
  status: FinalStatus;
  error?: Message;
  cause?: FailureCause;
  by?: Actor;
  comment?: string;
  /** The clean-up is given up too. */
  abandoned?: boolean;
}

export interface ChildRequest {
  id: string;
  kind: Parentage['kind'];
  runbook: string;
  /** The step that waits for it; a reminder's call has none. */
  step?: string;
  attempt?: number;
  branch?: number;
  inputs?: JsonObject;
}

export interface ChildLink extends ChildRequest {
  cancel?: 'cancel' | 'abandon';
  ended?: ChildEnd;
}

export interface ChildEnd {
  /** `started` is all that an asynchronous child reports; `refused` means that it never existed. */
  status: FinalStatus | 'started' | 'refused';
  number?: number;
  error?: Message;
  cause?: FailureCause;
  /** Its clean-up was given up, or that of a run under it. */
  abandoned?: boolean;
  /** How many runs were called under it. */
  calls: number;
  /** How many branches were started under it. */
  branches?: number;
}

/** A header with a journal folded over it. Never changed once it is handed out. */
export interface RunState {
  header: RunHeader;
  /** The number of the last entry folded. */
  seq: number;
  status: RunStatus;
  updatedAt: number;
  beganAt?: number;
  /** When its maximum minutes are up. */
  limitAt?: number;
  steps: Map<string, StepState>;
  ctx: JsonObject;
  tickets: number;
  request?: Request;
  children: ChildLink[];
  wait?: Wait;
  ending?: Ending;
  /** It could go on, but gave way. */
  yielded: boolean;
  /** In a test run, someone whom an approval does not name decided it. */
  looselyApproved: boolean;
  /** A step stayed failed, or was skipped after failing. */
  blemished: boolean;
  /** The clean-up steps that have failed, in any round. */
  failedCleanup: StepItems[];
  /** The steps that the run went past with their outcome unknown, in any round. */
  doubts: StepItems[];
}

export interface StepItems {
  /** A step of a called runbook is named `runbook/step`. */
  step: string;
  /** Labels of the items that it concerns, if it or the call to its runbook is in a `for_each`. */
  items: string[];
}

export function initialState(header: RunHeader): RunState {
  const { parent } = header;
  return {
    header,
    seq: 0,
    status: header.lock?.queue ? 'queued' : 'running',
    updatedAt: header.startedAt,
    steps: new Map(parent?.branch?.steps),
    ctx: parent?.branch?.ctx ?? {},
    tickets: 0,
    children: [],
    ending: parent?.cancelled ? { status: 'cancelled' } : undefined,
    yielded: true,
    looselyApproved: parent?.looselyApproved ?? false,
    blemished: false,
    failedCleanup: [],
    doubts: [],
  };
}

export function isFinal(status: RunStatus): status is FinalStatus {
  return status === 'completed' || status === 'failed' || status === 'cancelled';
}

export function stateOf(run: RunState, step: { name: string } | string): StepState {
  return run.steps.get(typeof step === 'string' ? step : step.name) ?? UNSTARTED;
}

/** The children of a step's current attempt. */
export function childrenOf(run: RunState, step: { name: string }): ChildLink[] {
  const { attempt } = stateOf(run, step);
  return run.children.filter((child) => child.step === step.name && child.attempt === attempt);
}

/** When the run next needs a `wake` event. */
export function nextDeadline(run: RunState): number | undefined {
  if (isFinal(run.status)) return undefined;
  if (run.yielded) return run.updatedAt;
  const { limitAt = Infinity, ending, wait } = run;
  let next = Math.min(ending ? Infinity : limitAt, wait?.expiresAt ?? Infinity, wait?.remindAt ?? Infinity);
  for (const { wakeAt } of run.steps.values()) if (wakeAt !== undefined && wakeAt < next) next = wakeAt;
  return Number.isFinite(next) ? next : undefined;
}
