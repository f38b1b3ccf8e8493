import { own } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { LIMITS } from '../definition/limits.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import { msg } from '../text/message.ts';
import type { PinnedRun } from './plan.ts';
import type { ChildRequest, RunState } from './run-state.ts';

/** The ids of the children asked for under a top-level run, in order, but for those of inactive runbooks. */
export interface Enrolled {
  children: readonly string[];
  /** Those that are not branches. */
  calls: readonly string[];
}

/** Made from the journal alone, so that creating a child twice creates one. */
export function nextChildId({ header, children }: RunState): string {
  return `${header.id}-${children.length + 1}`;
}

export function callsUnder({ children }: RunState): number {
  const calls = children.filter(({ kind, ended }) => kind !== 'branch' && ended?.status !== 'refused');
  return calls.reduce((sum, { ended }) => sum + 1 + (ended?.calls ?? 0), 0);
}

/** What this run knows of. Asynchronous children may have called more; the runner counts those too. */
export function callsSoFar(run: RunState): number {
  return (run.header.parent?.callsBefore ?? 0) + callsUnder(run);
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
  const calls = callsSoFar(run) + rounds * planned.calls;
  const branchesSoFar = run.children.filter(({ kind }) => kind === 'branch').length;
  assertWithinBudget(calls, calls + branchesSoFar + rounds * planned.branches);
}

function assertWithinBudget(calls: number, children: number): void {
  if (calls > LIMITS.calledRuns)
    throw new Refusal('conflict', msg('engine.tooManyCalls', { calls, limit: LIMITS.calledRuns }));
  if (children > LIMITS.childRuns)
    throw new Refusal('conflict', msg('engine.tooManyChildren', { children, limit: LIMITS.childRuns }));
}

/** The runs that these steps start, with those that their callees start outside loops. */
function childrenIn(
  steps: readonly Step[],
  definitions: Definitions,
  depth = 1,
): { calls: number; branches: number } {
  const total = { calls: 0, branches: 0 };
  for (const step of steps) {
    if (step.type === 'parallel') total.branches += step.branches.length;
    if (step.type !== 'call' || depth > LIMITS.callDepth) continue;
    const callee = own(definitions, step.runbook);
    const below = childrenIn(callee ? [...callee.steps, ...callee.finally] : [], definitions, depth + 1);
    total.calls += 1 + below.calls;
    total.branches += below.branches;
  }
  return total;
}
