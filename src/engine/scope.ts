import { asText, type Json, type JsonObject } from '../core/json.ts';
import type { RUN_FIELDS } from '../definition/outputs.ts';
import { placesByName } from '../definition/tree.ts';
import type { Scope } from '../expression/index.ts';
import { translate } from '../text/translate.ts';
import type { RunHeader } from './header.ts';
import { definitionOf, type PinnedRun, placeOf } from './plan.ts';
import { stepsReadBy } from './reads.ts';
import { stateOf } from './run-state.ts';
import type { StepState } from './step-state.ts';

export interface Links {
  urlOf: (run: Pick<RunHeader, 'project' | 'id'>) => string;
}

export type Viewpoint = PinnedRun & Links & { now: number };

type StartingNames = { inputs: Json; trigger: Json; run: JsonObject };

const namesByHeader = new WeakMap<RunHeader, StartingNames>();
const valuesByState = new WeakMap<StepState, JsonObject>();

/** All the names that an expression could use at this step. `newer` stands in for steps' stored outputs. */
export function scopeOf(view: Viewpoint, stepName: string, newer?: JsonObject): Scope {
  return scopeWith(view, stepName, placesByName(definitionOf(view)).keys(), newer);
}

/** Only what the step's own expressions read, so that a step costs the same in a runbook of any length. */
export function ownScope(view: Viewpoint, stepName: string): Scope {
  return scopeWith(view, stepName, stepsReadBy(view, placeOf(view, stepName).step));
}

function scopeWith(view: Viewpoint, stepName: string, visible: Iterable<string>, newer?: JsonObject): Scope {
  const { run, now } = view;
  const steps: JsonObject = Object.create(null);
  for (const name of visible) steps[name] = readable(stateOf(run, name));
  const { inputs, trigger, run: self } = startingNames(run.header, view);
  const names = { inputs, trigger, run: self, steps: Object.assign(steps, newer), ctx: run.ctx };

  const { parent } = placeOf(view, stepName);
  const loop = parent?.type === 'for_each' ? stateOf(run, parent).loop : undefined;
  return loop ? inRound({ names, now }, loop.items[loop.round] ?? null, loop.round) : { names, now };
}

export function inRound({ names, now }: Scope, item: Json, index: number): Scope {
  const placeholders = { item: asText(item), index: String(index) };
  return { names: { ...names, item, index }, now, placeholders };
}

/** What is known before the first step. */
export function startingNames(header: RunHeader, links: Links): StartingNames {
  let names = namesByHeader.get(header);
  if (!names) {
    // A branch is a run of its own only to us.
    const run = header.parent?.branch?.run ?? runFields(header, links);
    names = { inputs: header.inputs, trigger: header.trigger, run };
    namesByHeader.set(header, names);
  }
  return names;
}

function runFields(header: RunHeader, links: Links): Record<(typeof RUN_FIELDS)[number], Json> {
  return {
    id: header.id,
    number: header.number,
    url: links.urlOf(header),
    mode: header.mode,
    started_by: header.startedBy.id,
    started_at: new Date(header.startedAt).toISOString(),
  };
}

function readable(state: StepState): JsonObject {
  let value = valuesByState.get(state);
  if (!value) {
    // Always English, so that a condition on `error` means the same in every installation.
    value = {
      ...state.output,
      status: state.status,
      error: state.error ? translate(state.error, 'en') : null,
    };
    valuesByState.set(state, value);
  }
  return value;
}
