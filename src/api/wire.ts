import type { z } from 'zod';
import type { runbook, runbookSummary, versionSummary } from './openapi/replies/runbooks.ts';
import type { logLine, RunJson, runRow, runView, StepJson } from './openapi/replies/runs.ts';

// The replies that the web pages read, as the OpenAPI document has them.

export interface List<Item> {
  items: Item[];
  next: string | null;
}

export type RunbookSummaryJson = z.output<typeof runbookSummary>;
export type RunbookJson = z.output<typeof runbook>;
export type VersionJson = z.output<typeof versionSummary>;

export type { RunJson, StepJson };
export type RunRowJson = z.output<typeof runRow>;
export type RunViewJson = z.output<typeof runView>;
export type WaitingJson = NonNullable<RunJson['waiting']>;
export type ChildJson = RunJson['children'][number];
export type LogLineJson = z.output<typeof logLine>;
