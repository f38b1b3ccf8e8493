import type { StepOf } from '../../definition/schema/steps.ts';
import { holds } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { findUnrepeatable } from '../repeats.ts';
import { complete, fail, passOver } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { ownScope } from '../scope.ts';
import { needsJudgement } from '../step-state.ts';
import { after, emit, isDue, type RunSteps, type Turn } from '../turn.ts';
import { enterLoop, firstFailure, startRound } from './rounds.ts';

export function retryLoop(turn: Turn, step: StepOf<'retry_loop'>, runSteps: RunSteps): void {
  if (!stateOf(turn.run, step).loop) enterLoop(turn, step, []);
  for (;;) {
    const { loop, wakeAt } = stateOf(turn.run, step);
    const attempts = (loop?.round ?? 0) + 1;
    if (wakeAt !== undefined) {
      if (!isDue(turn, wakeAt)) return;
      startRound(turn, step, attempts);
      continue;
    }

    const progress = runSteps(turn, step.steps, 'abort');
    if (progress === 'waiting') return;
    if (progress === 'done' && holds(step.until, ownScope(turn, step.name))) {
      complete(turn, step, { output: { attempts } });
      return;
    }

    passOver(turn, step.steps, 'ended');
    const failure = progress === 'aborted' ? firstFailure(turn, step.steps) : undefined;
    const unrepeatable = findUnrepeatable(turn.run, step.steps);
    if (attempts >= step.max_attempts || unrepeatable || (failure && needsJudgement(failure))) {
      const reason = failure?.error ?? msg('engine.notTrue', { that: step.until });
      const gaveUp = msg('engine.loopGaveUp', { count: attempts, reason });
      const error = unrepeatable ? msg('engine.notRepeated', { gaveUp, step: unrepeatable.name }) : gaveUp;
      fail(turn, step, { error, output: { attempts }, cause: failure?.cause });
      return;
    }
    emit(turn, { type: 'step_slept', step: step.name, until: after(turn, step.interval) });
  }
}
