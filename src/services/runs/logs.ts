import type { Surface } from '../../core/actor.ts';
import { asText } from '../../core/json.ts';
import { placesByName } from '../../definition/tree.ts';
import type { Change } from '../../engine/changes.ts';
import { apply, draftOf } from '../../engine/fold.ts';
import type { RunName } from '../../engine/header.ts';
import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import { initialState, stateOf } from '../../engine/run-state.ts';
import type { ActionName, Aftermath, LoopState, Preview, StepResult } from '../../engine/step-state.ts';
import type { RunStore } from '../../store/run-store.ts';
import { shorten } from '../../text/shorten.ts';

const LONGEST_ITEM = 200;

interface Happening extends Pick<StepResult, 'output' | 'error'> {
  event:
    | StepResult['status']
    | ActionName
    | 'started'
    | 'sent'
    | 'not_yet'
    | 'rehearsed'
    | Extract<
        Change['type'],
        `${'approval' | 'input'}_${'requested' | 'escalated'}` | 'notified' | 'reminded' | 'page_failed'
      >;
  step?: string;
  preview?: Preview;
  aftermath?: Aftermath;
  message?: string;
  by?: string;
  surface?: Surface;
}

export interface LogLine extends Happening {
  run: RunName;
  at: number;
  attempt?: number;
  /** Of the loop around the step, from 0. */
  round?: number;
  /** The start of that round's item, on the line with which a step starts. */
  item?: string;
}

/** Each child's lines come together, where it ended. With `only`: that step, its inner steps and its children. */
export async function* logOf(store: RunStore, pinned: PinnedRun, only?: string): AsyncGenerator<LogLine> {
  const { id, number, runbook } = pinned.run.header;
  const places = placesByName(definitionOf(pinned));
  const isWanted = (step = ''): boolean =>
    only === undefined || step === only || places.get(step)?.parent?.name === only;
  const unread = new Map<string, string | undefined>();

  async function* childLog(childId: string): AsyncGenerator<LogLine> {
    const child = unread.has(childId) ? await store.reader.read(childId) : undefined;
    if (child) yield* logOf(store, child, isWanted(unread.get(childId)) ? undefined : only);
    unread.delete(childId);
  }

  const run = draftOf(initialState(pinned.run.header));
  for await (const { at, changes } of store.journal.read(id)) {
    for (const change of changes) {
      apply(run, change, at);
      if (change.type === 'child_requested') unread.set(change.child.id, change.child.step);
      if (change.type === 'child_ended') yield* childLog(change.id);
      for (const happening of happeningsOf(change)) {
        const { step } = happening;
        if (!isWanted(step)) continue;
        const parent = step && places.get(step)?.parent;
        const loop = parent ? stateOf(run, parent).loop : undefined;
        const attempt = (step && stateOf(run, step).attempt) || undefined;
        yield {
          ...happening,
          ...(step && happening.event === 'rehearsed' && { preview: stateOf(run, step).preview }),
          run: { id, number, runbook },
          at,
          attempt,
          round: loop?.round,
          item: loop && happening.event === 'started' ? itemOf(loop) : undefined,
        };
      }
    }
  }
  for (const childId of unread.keys()) yield* childLog(childId);
}

function itemOf({ items, round }: LoopState): string | undefined {
  const item = items[round];
  if (item === undefined) return undefined;
  return shorten(asText(item), LONGEST_ITEM);
}

function happeningsOf(change: Change): Happening[] {
  switch (change.type) {
    case 'step_started':
    case 'attempt_started':
      return [{ event: 'started', step: change.step }];
    case 'request_claimed':
      return change.rehearsal ? [] : [{ event: 'sent', step: change.step, preview: change.preview }];
    case 'attempt_failed':
      return [{ event: 'failed', step: change.step, error: change.error, output: change.output }];
    case 'poll_missed':
      return [{ event: 'not_yet', step: change.step, error: change.error }];
    case 'step_ended': {
      const { status, rehearsed, output, error, preview, aftermath } = change.result;
      return [
        { event: rehearsed ? 'rehearsed' : status, step: change.step, output, error, preview, aftermath },
      ];
    }
    case 'steps_passed_over':
      return change.steps.map((step) => ({ event: 'skipped', step }));
    case 'approval_requested':
    case 'input_requested':
    case 'notified':
      return [{ event: change.type, step: change.step, message: change.message }];
    case 'approval_escalated':
    case 'reminded':
      return [{ event: change.type, step: change.step }];
    case 'acted':
      return [
        {
          event: change.action,
          step: change.step,
          by: change.by.id,
          surface: change.surface,
          message: change.comment,
        },
      ];
    case 'page_failed':
      return [{ event: change.type, error: change.error }];
    case 'ending_decided':
      return [{ event: change.ending.status, error: change.ending.error }];
    default:
      return [];
  }
}
