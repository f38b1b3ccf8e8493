import { asText, isJsonObject, type Json, type JsonObject } from '../core/json.ts';
import type { Step } from '../definition/schema/steps.ts';
import type { PinnedRun } from './plan.ts';
import type { Tolerated } from './step-state.ts';

/** Those of a fleet's `results` that were sent the command and did not succeed. */
export function failedHosts(results: Json | undefined): JsonObject[] {
  return (Array.isArray(results) ? results.filter(isJsonObject) : []).filter(
    ({ instance, status }) => instance && status !== 'completed' && status !== 'skipped',
  );
}

/** Where a step that completed with this output has failed, if it ran on a fleet. */
export function toleratedBy({ run }: PinnedRun, step: Step, output?: JsonObject): Tolerated[] | undefined {
  const failed = 'targets' in step && step.targets ? failedHosts(output?.results) : [];
  if (failed.length === 0) return undefined;
  const instances = failed.map(({ instance }) => asText(instance ?? ''));
  return [{ runbook: run.header.runbook, step: step.name, instances }];
}

/** One entry for each fleet, which names each instance once however many rounds it failed in. */
export function toleratedIn(holders: Iterable<{ tolerated?: Tolerated[] }>): Tolerated[] | undefined {
  const byStep = new Map<string, Tolerated>();
  for (const { tolerated = [] } of holders) {
    for (const entry of tolerated) {
      const key = `${entry.runbook}/${entry.step}`;
      const instances = new Set([...(byStep.get(key)?.instances ?? []), ...entry.instances]);
      byStep.set(key, { ...entry, instances: [...instances] });
    }
  }
  return byStep.size > 0 ? [...byStep.values()] : undefined;
}
