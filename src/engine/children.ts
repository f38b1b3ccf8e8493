import { startedSoFar, startedUnder } from './call-budget.ts';
import type { ChildReport } from './events.ts';
import { reopened } from './fold-step.ts';
import { unpassedGates, unskippableIn } from './gates.ts';
import type { Parentage, RunHeader } from './header.ts';
import { callersOf } from './lineage.ts';
import { withLock } from './lock.ts';
import {
  cleanupFollows,
  definitionOf,
  mainSteps,
  mayWaitForPeople,
  namesOf,
  type PinnedRun,
  placeOf,
} from './plan.ts';
import { stepsReadBy } from './reads.ts';
import { type ChildLink, isFinal, type RunState, type StepItems, stateOf } from './run-state.ts';
import { startingNames, type Viewpoint } from './scope.ts';
import { abandonedCleanup, wentPastFailure } from './setbacks.ts';
import type { StepState } from './step-state.ts';
import { finishedPart } from './steps/parallel.ts';
import { toleratedIn } from './tolerated.ts';

/** The header of the run that a link asks for. Throws if its lock's key can't be rendered. */
export function childHeader(view: Viewpoint, link: ChildLink, number: number): RunHeader {
  const { header } = view.run;
  const { id, kind, runbook } = link;
  const waitingStep = kind === 'async' ? undefined : link.step;
  const heldLocks = [...(header.parent?.locks ?? []), ...(header.lock ? [header.lock.key] : [])];
  const parent: Parentage = {
    id: header.id,
    kind,
    callers: kind === 'branch' ? (header.parent?.callers ?? []) : callersOf(view, link),
    startedBefore: startedSoFar(view.run),
    locks: waitingStep ? heldLocks : [],
    neverPauses: kind === 'branch' || (waitingStep !== undefined && !mayWaitForPeople(view, waitingStep)),
    ancestorCleansUp: waitingStep !== undefined && cleanupFollows(view, waitingStep),
    looselyApproved: view.run.looselyApproved,
    cancelled: link.cancel !== undefined,
    branch: branchOf(view, link),
  };
  const child: RunHeader = {
    ...header,
    id,
    number,
    runbook,
    inputs: link.inputs ?? header.inputs,
    startedAt: view.now,
    unattended: true,
    thread: kind === 'async' ? { id, number, runbook } : header.thread,
    lock: undefined,
    parent,
  };
  return kind === 'branch' || parent.cancelled ? child : withLock(child, definitionOf(view, runbook), view);
}

/** What a finished child tells the parent that waits for it. */
export function reportOf(child: PinnedRun): ChildReport | undefined {
  const { run } = child;
  if (!isFinal(run.status)) return undefined;
  const steps = mainSteps(child);
  const isBranch = run.header.parent?.kind === 'branch';
  const states = isBranch ? steps.map((step) => stateOf(run, step)) : [...run.steps.values()];
  const completed = run.status === 'completed';
  const inDoubt =
    !completed && states.some(({ status, cause }) => status === 'failed' && cause === 'unknown');
  const aftermath = states.find((state) => state.aftermath)?.aftermath;
  return {
    status: run.status,
    number: run.header.number,
    error: run.ending?.error,
    // A callee that was cut off in mid-request must not be run again by its caller's loop or `on_failure`.
    cause:
      run.ending?.cause === 'unreachable'
        ? 'unreachable'
        : inDoubt || (aftermath && !isBranch)
          ? 'unknown'
          : undefined,
    ...startedUnder(run),
    ctx: completed && !isBranch ? run.ctx : undefined,
    steps: isBranch ? namesOf(steps).map((name) => [name, stateOf(run, name)]) : undefined,
    gates: completed ? [] : unpassedGates(child, steps),
    unskippable: completed ? [] : unskippableIn(child, steps),
    aftermath,
    unrepeatable: states.some(({ unrepeatable }) => unrepeatable),
    looselyApproved: run.looselyApproved,
    blemished: [...run.steps.keys()].some((name) => wentPastFailure(run, name)),
    failedCleanup: run.failedCleanup,
    abandoned: abandonedCleanup(run),
    doubts: completed && !isBranch ? [...run.doubts, ...cutOffIn(run)] : run.doubts,
    tolerated: toleratedIn(states),
  };
}

/** The requests that were stopped after they were sent. A call that completes has no aftermath to stand for them. */
function cutOffIn({ steps }: RunState): StepItems[] {
  return [...steps].filter(([, { aftermath }]) => aftermath).map(([step]) => ({ step, items: [] }));
}

function branchOf(view: Viewpoint, { step: name, branch: index }: ChildLink): Parentage['branch'] {
  if (name === undefined || index === undefined) return undefined;
  const { step } = placeOf(view, name);
  const own = (step.type === 'parallel' && step.branches[index]?.steps) || [];
  const [ownNames, finished] = [namesOf(own), namesOf(finishedPart(view, own))];
  const read = own.flatMap((inner) => stepsReadBy(view, inner));

  // Outputs can be large, so a branch gets only those that it reads.
  const steps = [...view.run.steps].flatMap(([other, state]): [string, StepState][] => {
    if (!ownNames.includes(other)) return read.includes(other) ? [[other, state]] : [];
    return [[other, finished.includes(other) ? state : reopened(state)]];
  });
  return { step: name, index, steps, ctx: view.run.ctx, run: startingNames(view.run.header, view).run };
}
