import type { Actor } from './actor.ts';
import type { Channel } from './address.ts';
import type { JsonObject } from './json.ts';

/** Who started which run from it. */
export interface Start {
  by: Actor;
  run: { id: string; number: number };
}

export type Decision =
  { status: 'open' | 'expired' } | { status: 'dismissed'; by: Actor } | ({ status: 'accepted' } & Start);

/** A run that waits for a person to start it: an agent's proposal, or a policy's offer in an incident channel. */
export interface Proposal {
  id: string;
  project: string;
  from: { kind: 'agent' | 'trigger'; name: string };
  runbook: { slug: string; name: string; versionId: string };
  inputs: JsonObject;
  reason?: string;
  /** The name of the incident that it answers. */
  incident?: string;
  /** What the run's expressions will read as `trigger`. */
  trigger: JsonObject & { type: string };
  channel: Channel;
  at: number;
  openUntil: number;
  decision: Decision;
  /** Its one test run, which decides nothing. */
  tested?: Start;
}
