import type { Step } from '../definition/schema/steps.ts';
import { withInnerSteps } from '../definition/tree.ts';
import { isCleanup, namesOf, placeOf } from './plan.ts';
import { findOutOfStarts, findUnrepeatable, withBranchSteps } from './repeats.ts';
import { passOver, skip } from './results.ts';
import { stateOf } from './run-state.ts';
import { needsJudgement } from './step-state.ts';
import { itemAt } from './steps/for-each.ts';
import { emit, type Turn } from './turn.ts';

/** Applies a failed step's `on_failure`. False if that leaves the failure standing. */
export function applyOnFailure(turn: Turn, step: Step): boolean {
  if (!('on_failure' in step) || step.on_failure === 'stop') return false;
  if (needsJudgement(stateOf(turn.run, step))) return false;
  if (step.on_failure === 'skip') {
    skip(turn, step, 'on_failure');
    return true;
  }
  const target = step.on_failure.goto;
  if (!jumpAhead(turn, step, target)) return jumpBack(turn, step, target);
  passFailure(turn, step);
  return true;
}

/** For a step that the run goes past. The run keeps an unknown outcome, as the step's own state is gone with the round. */
export function keepDoubt(turn: Turn, { name }: Step): void {
  if (stateOf(turn.run, name).cause !== 'unknown') return;
  const item = itemAt(turn, name);
  emit(turn, { type: 'doubts_left', doubts: [{ step: name, items: item === undefined ? [] : [item] }] });
}

export function passFailure(turn: Turn, step: Step): void {
  keepDoubt(turn, step);
  const item = itemAt(turn, step.name);
  emit(turn, { type: 'failure_passed', step: step.name, isCleanup: isCleanup(turn, step.name), item });
}

/** Skips the steps between this one and a later target. False if the target is not later. */
export function jumpAhead(turn: Turn, step: Step, target: string): boolean {
  const { siblings } = placeOf(turn, step.name);
  const from = siblings.indexOf(step);
  const to = target === 'end' ? siblings.length : namesOf(siblings).indexOf(target);
  if (to > from) passOver(turn, siblings.slice(from + 1, to), 'jump');
  return to > from;
}

function jumpBack(turn: Turn, step: Step, target: string): boolean {
  const { siblings } = placeOf(turn, step.name);
  const to = namesOf(siblings).indexOf(target);
  if (to < 0) return false;
  const stretch = siblings.slice(to, siblings.indexOf(step) + 1);
  if (findOutOfStarts(turn.run, withBranchSteps(stretch)) || findUnrepeatable(turn.run, stretch))
    return false;
  emit(turn, { type: 'steps_reset', steps: namesOf(withInnerSteps(stretch)), anew: false });
  return true;
}
