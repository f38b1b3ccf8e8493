import { z } from 'zod';
import type { Json } from '../../../core/json.ts';
import { RUNBOOK_STATUSES } from '../../../core/runbook-list.ts';
import type { Definition } from '../../../definition/schema/definition.ts';
import { PERMISSIONS } from '../../../services/runbooks/index.ts';
import { runStatus } from './runs.ts';
import { count, knownAs, named, page, texts, time, values, warnings } from './values.ts';

const written = { source: z.string().describe('As it was sent.'), definition: knownAs<Json>(values) };

export const runbookSummary = named(
  'RunbookSummary',
  z.object({
    slug: z.string(),
    name: z.string(),
    description: z.string(),
    tags: texts,
    status: z.enum(RUNBOOK_STATUSES),
    version: count,
    estimated_minutes: z.number().nullish(),
    callable_only: z.boolean(),
    protected: z.boolean(),
    workers: z.object({ restricted: z.boolean(), allowed: z.boolean() }),
    may_run: z.boolean(),
    updated_at: time,
    updated_by: z.string(),
    figures: z.object({
      runs: count,
      last_run_at: time.nullable(),
      success_rate: z.number().min(0).max(1).nullable(),
      failed: count,
      cancelled: count,
    }),
    latest_run: z
      .object({
        id: z.string(),
        number: count,
        status: runStatus,
        badge: z.enum(['success', 'incomplete', 'cancelled', 'in_progress']).optional(),
        started_at: time,
      })
      .nullable(),
  }),
);

export const runbookPage = page(runbookSummary).extend({
  overview: z
    .object({
      total: count.describe('Before `name`, `tag` and `status` narrow the list.'),
      tags: texts.describe('Of all of those.'),
      counts: z.record(z.enum(RUNBOOK_STATUSES), count).describe('How many each `status` would give.'),
    })
    .optional()
    .describe('Comes with a `limit`.'),
});
export type RunbookPageJson = z.output<typeof runbookPage>;

export const runbook = named(
  'Runbook',
  runbookSummary.extend({
    ...written,
    resolved: knownAs<Definition>(values).describe(
      'The definition with its defaults filled in, and its durations in seconds.',
    ),
    may: z.array(z.enum(PERMISSIONS)).describe('What you could do to it, by your role and what it reaches.'),
    called_by: texts.describe('The runbooks that call it.'),
  }),
);

export const savedRunbook = named(
  'SavedRunbook',
  runbook.extend({ outcome: z.enum(['created', 'revised', 'unchanged']), warnings }),
);

export const versionSummary = z.object({ version: count, author: z.string(), saved_at: time });
export const version = versionSummary.extend(written);
