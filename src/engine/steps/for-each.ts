import { asText, type Json } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { innerSteps, mostItems } from '../../definition/tree.ts';
import { ExpressionError, evaluate, renderValue } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { assertRoundsFit } from '../call-budget.ts';
import { findUnrepeatable } from '../repeats.ts';
import { complete, fail, passOver } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { inRound, ownScope } from '../scope.ts';
import { admitOrRefuse } from '../size.ts';
import { isBlemish, type LoopState } from '../step-state.ts';
import { emit, type FailurePolicy, type RunSteps, type Turn } from '../turn.ts';
import { enterLoop, firstFailure, startRound } from './rounds.ts';

type ForEach = StepOf<'for_each'>;

export function forEach(turn: Turn, step: ForEach, runSteps: RunSteps, outer: FailurePolicy): void {
  if (!stateOf(turn.run, step).loop) enterLoop(turn, step, itemsOf(turn, step));
  // With an `on_failure` of its own, the loop fails as a whole instead of pausing at the item.
  const policy = outer === 'pause' && step.on_failure !== 'stop' ? 'abort' : outer;

  for (let loop = stateOf(turn.run, step).loop; loop; loop = stateOf(turn.run, step).loop) {
    if (loop.round >= loop.items.length) {
      finish(turn, step, loop);
      return;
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
      return;
    }
    endRound(turn, step, loop, policy);
  }
}

export function labelOf(item: Json | undefined): string {
  return shorten(asText(item ?? null), 100);
}

function itemsOf(turn: Turn, step: ForEach): Json[] {
  const items = renderValue(step.items, ownScope(turn, step.name));
  if (!Array.isArray(items))
    throw new Refusal('invalid', msg('engine.itemsNotList', { value: labelOf(items) }));
  const limit = mostItems(step);
  if (items.length > limit)
    throw new Refusal('invalid', msg('engine.tooManyItems', { items: items.length, limit }));

  assertRoundsFit(turn, innerSteps(step), items.length);
  admitOrRefuse(turn, items);
  return items;
}

function endRound(turn: Turn, step: ForEach, loop: LoopState, policy: FailurePolicy): void {
  const states = step.steps.map((inner) => stateOf(turn.run, inner));
  const hadFailure = policy === 'carry_on' && states.some(({ status }) => status === 'failed');
  const result = collect(turn, step, loop, hadFailure);
  if (result !== undefined) admitOrRefuse(turn, [...loop.results, result]);
  const inner = innerSteps(step);
  emit(turn, {
    type: 'round_ended',
    step: step.name,
    result,
    hadFailure,
    blemished: inner.some((one) => isBlemish(stateOf(turn.run, one))),
    unrepeatable: findUnrepeatable(turn.run, inner) !== undefined,
  });

  const ended = stateOf(turn.run, step).loop ?? loop;
  if (loop.round + 1 < loop.items.length) {
    emit(turn, { type: 'variables_restored', step: step.name, keep: [] });
    startRound(turn, step, loop.round + 1);
  } else {
    finish(turn, step, { ...ended, round: loop.items.length });
  }
}

/** A round that was cut short gives null. So does a value that a person's skip left out: the loop must go on. */
function collect(turn: Turn, step: ForEach, loop: LoopState, hadFailure: boolean): Json | undefined {
  if (step.collect === undefined) return undefined;
  const skips = step.steps.map((inner) => stateOf(turn.run, inner).skipReason);
  if (hadFailure || skips.includes('item')) return null;
  try {
    return evaluate(
      step.collect,
      inRound(ownScope(turn, step.name), loop.items[loop.round] ?? null, loop.round),
    );
  } catch (error) {
    if (error instanceof ExpressionError && skips.includes('person')) return null;
    throw error;
  }
}

function finish(turn: Turn, step: ForEach, loop: LoopState): void {
  const output = outputOf(loop);
  passOver(turn, innerSteps(step), 'condition');
  if (loop.hadFailure) fail(turn, step, { error: msg('engine.roundsFailed'), output });
  else complete(turn, step, { output });
}

function outputOf({ round, results }: LoopState): { count: number; results: Json[] } {
  return { count: round, results };
}
