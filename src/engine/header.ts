import type { Actor, Surface } from '../core/actor.ts';
import type { Channel } from '../core/address.ts';
import type { JsonObject } from '../core/json.ts';
import type { StepState } from './step-state.ts';

export type RunMode = 'live' | 'test';

/** What is fixed when a run is created. Its journal holds all that happens afterwards. */
export interface RunHeader {
  id: string;
  /** Short, and unique in the project. */
  number: number;
  project: string;
  runbook: string;
  /** By slug, the id of the pinned version of this runbook and of each that it can call. */
  versions: Record<string, string>;
  mode: RunMode;
  inputs: JsonObject;
  trigger: JsonObject & { type: string };
  /** Of the top-level run, in its children too. */
  startedBy: Actor;
  surface: Surface;
  startedAt: number;
  /** Nobody is watching it start, so an approval gets a default expiry. */
  unattended: boolean;
  /** The top-level run, whose rights apply. */
  root: RunName;
  /** The run whose card and thread show this one: itself, unless its parent waits for it. */
  thread: RunName;
  /** Where that card goes. Without a channel the run stays out of chat. */
  channel?: Channel;
  /** Keeps the card back until the run notifies, pauses, fails or needs a person. */
  quiet?: boolean;
  lock?: { key: string; queue: boolean };
  parent?: Parentage;
}

export interface RunName {
  id: string;
  number: number;
  runbook: string;
}

export interface ChildCount {
  calls: number;
  branches: number;
}

export interface Parentage {
  id: string;
  kind: 'sync' | 'async' | 'branch';
  /** The runbooks above this one, outermost first. */
  callers: string[];
  /** What had been started under the top-level run, as far as the parent knew. */
  startedBefore: ChildCount;
  /** The locks that it shares with its ancestors. */
  locks: string[];
  /** Nobody will be asked for help: a failure ends the run. */
  neverPauses: boolean;
  ancestorCleansUp: boolean;
  looselyApproved: boolean;
  /** Cancelled before it existed. */
  cancelled: boolean;
  branch?: { step: string; index: number; steps: [string, StepState][]; ctx: JsonObject; run: JsonObject };
}
