import { asText, type Json } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { isSafeToRepeat } from '../../definition/effects.ts';
import { mostItems } from '../../definition/estimate.ts';
import type { Step, StepOf } from '../../definition/schema/steps.ts';
import { innerSteps } from '../../definition/tree.ts';
import { ExpressionError, evaluate, renderValue } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { assertRoundsFit } from '../call-budget.ts';
import { definitionOf, type PinnedRun, placeOf } from '../plan.ts';
import { findUnrepeatable } from '../repeats.ts';
import { complete, type Failure, fail, failureFrom, passOver } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { inRound, ownScope } from '../scope.ts';
import { wentPastFailure } from '../setbacks.ts';
import { admitOrRefuse } from '../size.ts';
import type { LoopState } from '../step-state.ts';
import { toleratedIn } from '../tolerated.ts';
import { emit, type FailurePolicy, type RunSteps, type Turn } from '../turn.ts';
import { enterLoop, firstFailure, startRound } from './rounds.ts';

type ForEach = StepOf<'for_each'>;

export function forEach(turn: Turn, step: ForEach, runSteps: RunSteps, policy: FailurePolicy): void {
  if (!stateOf(turn.run, step).loop) enterLoop(turn, step, itemsOf(turn, step));

  for (let loop = stateOf(turn.run, step).loop; loop; loop = stateOf(turn.run, step).loop) {
    if (loop.ended >= loop.items.length) {
      finish(turn, step, loop);
      return;
    }
    if (loop.ended > loop.round) {
      emit(turn, { type: 'variables_restored', step: step.name, keep: [] });
      startRound(turn, step, loop.ended);
      continue;
    }
    const progress = runSteps(turn, step.steps, policy);
    if (progress === 'waiting') return;
    passOver(turn, step.steps, 'ended');
    if (runSteps(turn, step.finally, 'carry_on') !== 'done') return;

    const failure = firstFailure(turn, step.steps);
    if (failure) {
      const error = msg('engine.itemFailed', {
        item: labelOf(loop.items[loop.round]),
        reason: failure.error,
      });
      fail(turn, step, { error, cause: failure.cause, output: outputOf(loop) });
    } else {
      endRound(turn, step, loop, policy);
    }
  }
}

export function labelOf(item: Json | undefined): string {
  return shorten(asText(item ?? null), 100);
}

/** The label of the item that a step is working on, if it is in a `for_each`. */
export function itemAt(pinned: PinnedRun, name: string): string | undefined {
  const { parent } = placeOf(pinned, name);
  const loop = parent?.type === 'for_each' ? stateOf(pinned.run, parent).loop : undefined;
  return loop && labelOf(loop.items[loop.round]);
}

function itemsOf(turn: Turn, step: ForEach): Json[] {
  const items = renderValue(step.items, ownScope(turn, step.name));
  if (!Array.isArray(items))
    throw new Refusal('invalid', msg('engine.itemsNotList', { value: labelOf(items) }));
  const limit = mostItems(step, definitionOf(turn));
  if (items.length > limit)
    throw new Refusal('invalid', msg('engine.tooManyItems', { items: items.length, limit }));

  assertRoundsFit(turn, innerSteps(step), items.length);
  admitOrRefuse(turn, items);
  return items;
}

function endRound(turn: Turn, step: ForEach, loop: LoopState, policy: FailurePolicy): void {
  const carriesOn = policy === 'carry_on';
  const hadFailure = carriesOn && step.steps.some((inner) => stateOf(turn.run, inner).status === 'failed');
  const { result, failure } = collect(turn, step, loop, hadFailure);
  const inner = innerSteps(step);
  emit(turn, {
    type: 'round_ended',
    step: step.name,
    result,
    hadFailure: hadFailure || (carriesOn && failure !== undefined),
    // The run itself remembers a failed clean-up, which is no skipped item.
    blemished: inner.some((one) => wentPastFailure(turn.run, one.name)),
    tolerated: toleratedIn(inner.map((one) => stateOf(turn.run, one))),
    // As with a failed extract, the work is done: no `goto` may have it done again for a lost value.
    unrepeatable:
      findUnrepeatable(turn.run, inner) !== undefined || (failure !== undefined && inner.some(actsOutside)),
  });
  if (!failure || carriesOn) return;

  // The work for this item and those before it is done, so a retry must go on from the next.
  const error = msg('engine.collectFailed', { item: labelOf(loop.items[loop.round]), reason: failure.error });
  const output = outputOf(stateOf(turn.run, step).loop ?? loop);
  fail(turn, step, { ...failure, error, output, resumable: true });
}

function actsOutside(step: Step): boolean {
  return !['set', 'branch', 'assert'].includes(step.type) && !isSafeToRepeat(step);
}

/** A round that was cut short gives null. So does a value that a person's skip left out: the loop must go on. */
function collect(
  turn: Turn,
  step: ForEach,
  loop: LoopState,
  hadFailure: boolean,
): { result?: Json; failure?: Failure } {
  if (step.collect === undefined) return {};
  const skips = step.steps.map((inner) => stateOf(turn.run, inner).skipReason);
  if (hadFailure || skips.includes('item')) return { result: null };
  try {
    const scope = inRound(ownScope(turn, step.name), loop.items[loop.round] ?? null, loop.round);
    const result = evaluate(step.collect, scope);
    admitOrRefuse(turn, [...loop.results, result]);
    return { result };
  } catch (error) {
    if (error instanceof ExpressionError && skips.includes('person')) return { result: null };
    const failure = failureFrom(error);
    if (!failure) throw error;
    return { result: null, failure };
  }
}

function finish(turn: Turn, step: ForEach, loop: LoopState): void {
  const output = outputOf(loop);
  passOver(turn, innerSteps(step), 'condition');
  if (loop.hadFailure) fail(turn, step, { error: msg('engine.roundsFailed'), output });
  else complete(turn, step, { output });
}

function outputOf({ ended, results }: LoopState): { count: number; results: Json[] } {
  return { count: ended, results };
}
