import type { Json, JsonObject } from '../core/json.ts';
import type { Definition } from '../definition/schema/definition.ts';
import type { Inputs } from '../definition/schema/input.ts';
import type { StepType } from '../definition/schema/steps.ts';
import type { RunMode } from '../engine/header.ts';
import type { ChildEnd, ChildLink, RunStatus } from '../engine/run-state.ts';
import type { ActionName, FailureCause, Preview, SkipReason, StepStatus } from '../engine/step-state.ts';
import type { Block } from '../views/card.ts';

// The replies that the web pages read. Times are ISO text.

export interface List<Item> {
  items: Item[];
  next: string | null;
}

export interface RunbookSummaryJson {
  slug: string;
  name: string;
  description: string;
  tags: string[];
  status: 'draft' | 'active' | 'disabled';
  version: number;
  estimated_minutes?: number | null;
  callable_only: boolean;
  protected: boolean;
  workers: { restricted: boolean; allowed: boolean };
  may_run: boolean;
  updated_at: string;
  updated_by: string;
  figures: {
    runs: number;
    last_run_at: string | null;
    success_rate: number | null;
    failed: number;
    cancelled: number;
  };
  latest_run: {
    id: string;
    number: number;
    status: RunStatus;
    badge?: 'success' | 'incomplete' | 'cancelled' | 'in_progress';
    started_at: string | null;
  } | null;
}

export interface RunbookJson extends RunbookSummaryJson {
  source: string;
  /** As it was written. */
  definition: Json;
  /** With its defaults filled in, and its durations in seconds. */
  resolved: Definition;
}

export interface VersionJson {
  version: number;
  author: string;
  saved_at: string;
}

export interface RunRowJson {
  id: string;
  number: number;
  runbook: string;
  mode: RunMode;
  status: RunStatus;
  url: string;
  started_by: string;
  started_at: string;
  ended_at: string | null;
  parent_id: string | null;
}

export interface RunJson extends RunRowJson {
  name: string;
  inputs: JsonObject;
  trigger: JsonObject & { type: string };
  ctx: JsonObject;
  error: string | null;
  cancelled_by: string | null;
  waiting: WaitingJson | null;
  steps: StepJson[];
  finally: StepJson[];
  failed_cleanup: string[];
  children: ChildJson[];
}

export interface WaitingJson {
  run: string;
  status: RunStatus;
  step: string;
  attempt: number;
  since: string;
  expires_at: string | null;
}

export interface ChildJson extends Pick<ChildLink, 'id' | 'kind' | 'runbook'> {
  step: string | null;
  status: RunStatus | ChildEnd['status'];
  run?: RunJson;
}

export interface StepJson {
  name: string;
  type: StepType;
  status: StepStatus;
  output: JsonObject | null;
  error: string | null;
  attempt: number;
  retry_count: number;
  automatic_retries: number;
  started_at: string | null;
  ended_at: string | null;
  may_have_taken_effect: boolean;
  may_be_running: boolean;
  cause?: FailureCause;
  skip_reason?: SkipReason;
  request?: Preview;
  would_have_sent?: Preview;
  message?: string;
  fields?: Inputs;
  approvals?: { by: string; comment?: string }[];
  last_act?: { action: ActionName; by: string; comment?: string };
  round?: number;
  rounds?: number;
  item?: Json;
  branch?: string;
  steps?: StepJson[];
}

export interface RunViewJson extends RunJson {
  /** What the caller could do now. `abandon` is a `cancel` with `abandon: true`. */
  may: (ActionName | 'abandon')[];
  lock: { key: string; holder: string | null } | null;
  /** Who decides, until when, and what would run next, in the words that chat uses. */
  briefing: Block[];
}

export interface LogLineJson {
  at: string;
  run: { id: string; number: number; runbook: string };
  event:
    | ActionName
    | 'started'
    | 'sent'
    | 'not_yet'
    | 'rehearsed'
    | 'completed'
    | 'failed'
    | 'skipped'
    | 'cancelled'
    | 'approval_requested'
    | 'approval_escalated'
    | 'input_requested'
    | 'notified'
    | 'reminded'
    | 'page_failed';
  step?: string;
  attempt?: number;
  round?: number;
  item?: string;
  request?: Preview;
  output?: JsonObject;
  error?: string;
  aftermath?: string;
  message?: string;
  by?: string;
  surface?: string;
}
