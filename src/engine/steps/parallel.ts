import { isSafeToRepeat } from '../../definition/effects.ts';
import { LIMITS } from '../../definition/limits.ts';
import type { Step, StepOf } from '../../definition/schema/steps.ts';
import { msg } from '../../text/message.ts';
import { nextChildId } from '../call-budget.ts';
import type { ChildReport } from '../events.ts';
import { type PinnedRun, placeOf } from '../plan.ts';
import { complete, fail } from '../results.ts';
import { type ChildEnd, childrenOf, stateOf } from '../run-state.ts';
import { liveSize, sizeOf } from '../size.ts';
import { isBehind, needsJudgement, type StepState } from '../step-state.ts';
import { emit, type Turn } from '../turn.ts';

type Parallel = StepOf<'parallel'>;

export function parallel(turn: Turn, step: Parallel): void {
  if (stateOf(turn.run, step).status === 'running') startBranches(turn, step);
  const children = childrenOf(turn.run, step);
  const open = children.filter((child) => !child.ended);
  const failed = children.filter((child) => child.ended && child.ended.status !== 'completed');

  if (failed.length > 0 && step.fail_fast) {
    for (const { id, cancel } of open)
      if (!cancel) emit(turn, { type: 'child_cancelled', id, abandon: false });
  }
  if (open.length > 0) return;

  const worst =
    failed.find(({ ended }) => ended && needsJudgement(ended)) ??
    failed.find(({ cancel }) => !cancel) ??
    failed[0];
  if (!worst) {
    complete(turn, step);
    return;
  }
  const branch = step.branches[worst.branch ?? 0]?.name ?? '';
  const reason = worst.ended?.error ?? msg('engine.wasCancelled');
  fail(turn, step, { error: msg('engine.branchFailed', { branch, reason }), cause: worst.ended?.cause });
}

/** Takes a finished branch's steps into the parent. Returns how the branch ended, given the parent's cap. */
export function adoptBranch(turn: Turn, { steps = [] }: ChildReport, end: ChildEnd): ChildEnd {
  const growth = (name: string, state: StepState): number =>
    sizeOf(state.output) - sizeOf(stateOf(turn.run, name).output);
  const size = steps.reduce((sum, [name, state]) => sum + growth(name, state), liveSize(turn.run));
  if (size <= LIMITS.liveBytes) {
    turn.bytes += steps.reduce((sum, [, { output }]) => sum + sizeOf(output), 0);
    emit(turn, {
      type: 'steps_adopted',
      steps: steps.map(([name, state]) => [name, warned(state, state.unrepeatable)]),
    });
    return end;
  }
  emit(turn, {
    type: 'steps_adopted',
    steps: steps.map(([name, state]) => {
      // With its output, a fleet loses the record of where it has worked.
      const losesRecord = state.output !== undefined && !isSafeToRepeat(placeOf(turn, name).step);
      return [
        name,
        { ...warned(state, state.unrepeatable || losesRecord), output: undefined, unrepeatable: true },
      ];
    }),
  });
  const reason = msg('engine.runTooLarge', { size, limit: LIMITS.liveBytes });
  return { ...end, status: 'failed', error: msg('engine.ranButNotKept', { reason }) };
}

/** A parallel step shows one branch's error, so a step that its retry would repeat needs a warning of its own. */
function warned(state: StepState, hasActed = false): StepState {
  const isUnsaid = hasActed && !state.aftermath && runsAgain(state);
  return isUnsaid ? { ...state, aftermath: 'may_have_taken_effect' } : state;
}

function runsAgain(state: StepState): boolean {
  return !isBehind(state) || state.status === 'cancelled' || state.skipReason === 'ended';
}

/** The steps at the start of a branch that an earlier attempt got through. They are not run again. */
export function finishedPart({ run }: PinnedRun, steps: readonly Step[]): readonly Step[] {
  const firstLeft = steps.findIndex((step) => runsAgain(stateOf(run, step)));
  return firstLeft < 0 ? steps : steps.slice(0, firstLeft);
}

/** The steps that a retry of this one would start. */
export function stepsToRetry(pinned: PinnedRun, step: Step): Step[] {
  if (step.type !== 'parallel') return [step];
  return [step, ...step.branches.flatMap(({ steps }) => steps.slice(finishedPart(pinned, steps).length))];
}

function startBranches(turn: Turn, step: Parallel): void {
  const { attempt } = stateOf(turn.run, step);
  step.branches.forEach(({ steps }, branch) => {
    if (finishedPart(turn, steps).length === steps.length) return;
    const { runbook } = turn.run.header;
    const child = {
      id: nextChildId(turn.run),
      kind: 'branch',
      runbook,
      step: step.name,
      attempt,
      branch,
    } as const;
    emit(turn, { type: 'child_requested', child });
  });
}
