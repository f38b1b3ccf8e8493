import { own } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { LIMITS } from '../definition/limits.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { Step, StepOf } from '../definition/schema/steps.ts';
import { innerSteps } from '../definition/tree.ts';
import { msg } from '../text/message.ts';
import type { ChildCount } from './header.ts';
import type { PinnedRun } from './plan.ts';
import type { ChildRequest, RunState } from './run-state.ts';

/** The ids of the children asked for under a top-level run, in order, but for those of inactive runbooks. */
export interface Enrolled {
  children: readonly string[];
  /** Those that are not branches. */
  calls: readonly string[];
}

const NONE: ChildCount = { calls: 0, branches: 0 };

/** Made from the journal alone, so that creating a child twice creates one. */
export function nextChildId({ header, children }: RunState): string {
  return `${header.id}-${children.length + 1}`;
}

export function startedUnder({ children }: RunState): ChildCount {
  const total = { calls: 0, branches: 0 };
  for (const { kind, ended } of children) {
    if (ended?.status === 'refused') continue;
    total[kind === 'branch' ? 'branches' : 'calls'] += 1;
    total.calls += ended?.calls ?? 0;
    total.branches += ended?.branches ?? 0;
  }
  return total;
}

/** What this run knows of. Asynchronous children may have started more; the runner counts those too. */
export function startedSoFar(run: RunState): ChildCount {
  return plus(startedUnder(run), run.header.parent?.startedBefore ?? NONE);
}

/** Refuses a child that may not be created. The order of enrolment decides, so the answer never changes. */
export function assertAdmitted({ id, runbook }: ChildRequest, { children, calls }: Enrolled): void {
  if (!children.includes(id)) throw new Refusal('conflict', msg('engine.calleeNotActive', { runbook }));
  assertWithinBudget(calls.indexOf(id) + 1, children.indexOf(id) + 1);
}

/** Refuses a loop before its first round if its rounds would pass the budget. */
export function assertRoundsFit(
  { run, definitions }: PinnedRun,
  steps: readonly Step[],
  rounds: number,
): void {
  const planned = childrenIn(steps, definitions);
  if (planned.calls === 0) return;
  const { calls, branches } = plus(startedSoFar(run), planned, rounds);
  assertWithinBudget(calls, calls + branches);
}

function assertWithinBudget(calls: number, children: number): void {
  if (calls > LIMITS.calledRuns)
    throw new Refusal('conflict', msg('engine.tooManyCalls', { calls, limit: LIMITS.calledRuns }));
  if (children > LIMITS.childRuns)
    throw new Refusal('conflict', msg('engine.tooManyChildren', { children, limit: LIMITS.childRuns }));
}

/** The runs that these steps start, with those that their callees start. */
function childrenIn(steps: readonly Step[], definitions: Definitions, depth = 1): ChildCount {
  let total = NONE;
  for (const step of steps) {
    if (step.type === 'parallel') total = plus(total, { calls: 0, branches: step.branches.length });
    else if (step.type === 'for_each' || step.type === 'retry_loop')
      total = plus(total, childrenIn(innerSteps(step), definitions, depth), fewestRounds(step));
    else if (step.type === 'call' && depth <= LIMITS.callDepth) {
      const callee = own(definitions, step.runbook);
      const below = childrenIn(callee ? [...callee.steps, ...callee.finally] : [], definitions, depth + 1);
      total = plus(total, { ...below, calls: 1 + below.calls });
    }
  }
  return total;
}

/** A list that a template gives may be empty. It gets its own check once it is known. */
function fewestRounds(loop: StepOf<'for_each' | 'retry_loop'>): number {
  if (loop.type === 'retry_loop') return 1;
  return Array.isArray(loop.items) ? loop.items.length : 0;
}

function plus(total: ChildCount, more: ChildCount, times = 1): ChildCount {
  return { calls: total.calls + times * more.calls, branches: total.branches + times * more.branches };
}
