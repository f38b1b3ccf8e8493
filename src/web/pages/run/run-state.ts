import type { RunJson, StepJson } from '../../../api/wire.ts';
import { path } from '../../lib/api.ts';

export function addressOf(id: string): string {
  return path`/runs/${id}`;
}

/** Every step of a run, by name. While a branch runs, the news of its steps is in its own run. */
export function stepsByName(run: RunJson): Map<string, StepJson> {
  const branches = run.children.flatMap((child) => (child.kind === 'branch' && child.run?.steps) || []);
  const all = [...run.steps, ...run.finally, ...branches].flatMap((step) => [step, ...(step.steps ?? [])]);
  return new Map(all.map((step) => [step.name, step]));
}

/** The run itself, or the child of it that has this id. */
export function memberOf(run: RunJson, id: string): RunJson | undefined {
  if (run.id === id) return run;
  return run.children.map((child) => child.run && memberOf(child.run, id)).find(Boolean);
}
