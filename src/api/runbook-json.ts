import type { Runbook, RunbookSummary, VersionSummary } from '../services/runbooks/index.ts';
import { timeJson } from './json-values.ts';
import type { RunbookJson, RunbookSummaryJson, VersionJson } from './wire.ts';

/** A list is mostly the same summaries as last time, and writing their times again is slow. */
const written = new WeakMap<RunbookSummary, RunbookSummaryJson>();

export function runbookSummaryJson(runbook: RunbookSummary): RunbookSummaryJson {
  const json = written.get(runbook) ?? summaryJson(runbook);
  written.set(runbook, json);
  return json;
}

function summaryJson(runbook: RunbookSummary): RunbookSummaryJson {
  const { tally, latestRun, workers } = runbook;
  return {
    slug: runbook.slug,
    name: runbook.name,
    description: runbook.description,
    tags: runbook.tags,
    status: runbook.status,
    version: runbook.version,
    estimated_minutes: runbook.estimatedMinutes,
    callable_only: runbook.callableOnly,
    protected: runbook.protected,
    workers: { restricted: workers !== 'unrestricted', allowed: workers !== 'closed' },
    may_run: runbook.mayRun,
    updated_at: timeJson(runbook.updatedAt),
    updated_by: runbook.updatedBy,
    figures: {
      runs: tally.completed,
      last_run_at: timeJson(runbook.lastCompletedAt),
      success_rate: runbook.successRate ?? null,
      failed: tally.failed,
      cancelled: tally.cancelled,
    },
    latest_run: latestRun
      ? {
          id: latestRun.id,
          number: latestRun.number,
          status: latestRun.status,
          badge: runbook.badge,
          started_at: timeJson(latestRun.startedAt),
        }
      : null,
  };
}

export function runbookJson(runbook: Runbook): RunbookJson {
  return {
    ...summaryJson(runbook),
    source: runbook.source,
    definition: runbook.value,
    resolved: runbook.definition,
    may: runbook.may,
    called_by: runbook.calledBy,
  };
}

export function versionJson({ version, author, savedAt }: VersionSummary): VersionJson {
  return { version, author, saved_at: timeJson(savedAt) };
}
