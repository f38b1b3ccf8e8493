import { own } from '../core/json.ts';
import { LIMITS } from '../definition/limits.ts';
import type { Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import type { RunState } from './run-state.ts';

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

/** The runs that these steps call, with those that their callees call outside loops. */
export function callsIn(steps: readonly Step[], definitions: Definitions, depth = 1): number {
  if (depth > LIMITS.callDepth) return 0;
  return steps.reduce((sum, step) => {
    if (step.type !== 'call') return sum;
    return sum + 1 + callsIn(own(definitions, step.runbook)?.steps ?? [], definitions, depth + 1);
  }, 0);
}
