import type { Step, StepOf } from '../definition/schema/steps.ts';
import { withInnerSteps } from '../definition/tree.ts';
import { runSteps } from './flow.ts';
import { unskippableIn } from './gates.ts';
import { cleanupFollows, cleanupSteps, isCleanup, mainSteps, placeOf } from './plan.ts';
import { end, passOver } from './results.ts';
import { childrenOf, type Ending, stateOf } from './run-state.ts';
import { hasEnded } from './step-state.ts';
import { endStopped } from './steps/outcome.ts';
import { emit, type Turn } from './turn.ts';

/** Stops the run's work, then runs its clean-up from the inside out. True when nothing is left. */
export function windDown(turn: Turn, { abandoned = false }: Ending): boolean {
  const stopped = [stopRequest(turn, abandoned), stopChildren(turn, abandoned)];
  if (stopped.includes(false)) return false;

  const loop = abandoned ? undefined : mainSteps(turn).find((step) => isInRound(turn, step));
  if (loop) {
    giveUp(turn, loop.steps);
    if (runSteps(turn, loop.finally, 'carry_on') !== 'done') return false;
  }
  giveUp(turn, mainSteps(turn));

  const cleansUp = !abandoned && turn.run.beganAt !== undefined;
  if (cleansUp && runSteps(turn, cleanupSteps(turn), 'carry_on') !== 'done') return false;
  giveUp(turn, cleanupSteps(turn));
  return true;
}

function isInRound(turn: Turn, step: Step): step is StepOf<'for_each'> {
  if (step.type !== 'for_each' || !stateOf(turn.run, step).loop) return false;
  // An item that nothing has touched yet needs no clean-up.
  return step.steps.some((inner) => stateOf(turn.run, inner).starts > 0);
}

function stopRequest(turn: Turn, abandoned: boolean): boolean {
  const { request } = turn.run;
  if (!request || (!abandoned && isCleanup(turn, request.step))) return true;
  const { type } = placeOf(turn, request.step).step;
  // An AWS call can't be stopped, and clean-up that overtook it would be undone by it.
  const mustLand = type === 'aws' && cleanupFollows(turn, request.step);
  const canBeStopped = type === 'command' || type === 'script' || type === 'http';
  if (abandoned || !(mustLand || canBeStopped)) {
    endStopped(turn, request, true);
    return true;
  }
  if (!request.stop) emit(turn, { type: 'request_stopping', when: mustLand ? 'when_done' : 'now' });
  return false;
}

function stopChildren(turn: Turn, abandoned: boolean): boolean {
  const open = turn.run.children.filter(
    ({ step, ended }) => step !== undefined && !ended && (abandoned || !isCleanup(turn, step)),
  );
  for (const { id, cancel } of open) {
    if (!cancel || (abandoned && cancel !== 'abandon'))
      emit(turn, { type: 'child_cancelled', id, abandon: abandoned });
  }
  // An abandoned branch ends at once, and only its report says what became of its steps, which are this run's own.
  return open.every(({ kind }) => abandoned && kind !== 'branch');
}

function giveUp(turn: Turn, steps: readonly Step[]): void {
  passOver(turn, steps, 'ended');
  for (const step of withInnerSteps(steps).reverse()) {
    const state = stateOf(turn.run, step);
    if (hasEnded(state)) continue;
    // An abandoned callee is not waited for, so whatever doubt it holds must be assumed, or a caller would repeat it.
    const isUnheard = childrenOf(turn.run, step).some(({ ended }) => !ended);
    const doubt = { aftermath: 'may_have_taken_effect', unrepeatable: true } as const;
    // An ended loop no longer knows whether it had items left.
    const unskippable = state.loop && unskippableIn(turn, [step]);
    end(turn, step, { status: 'skipped', skipReason: 'ended', unskippable, ...(isUnheard && doubt) });
  }
}
