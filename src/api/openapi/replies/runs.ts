import { z } from 'zod';
import { TRIGGER_TYPES } from '../../../core/actor.ts';
import type { Json } from '../../../core/json.ts';
import type { Inputs } from '../../../definition/schema/input.ts';
import type { StepType } from '../../../definition/schema/steps.ts';
import { RUN_STATUSES } from '../../../engine/run-state.ts';
import { ACTIONS } from '../../../engine/step-state.ts';
import type { LogLine } from '../../../services/runs/index.ts';
import type { Block } from '../../../views/card.ts';
import { count, knownAs, named, texts, time, values } from './values.ts';

export const runStatus = z.enum(RUN_STATUSES);
export const runMode = z.enum(['live', 'test']);
export const runName = z.object({ id: z.string(), number: count, runbook: z.string() });

const optionalText = z.string().optional();
const preview = named(
  'Request',
  z.object({ connection: optionalText, target: optionalText, detail: optionalText }),
);

const stepFields = z.object({
  name: z.string(),
  type: knownAs<StepType>(z.string()),
  status: z.enum([
    'pending',
    'running',
    'completed',
    'failed',
    'skipped',
    'awaiting_approval',
    'awaiting_input',
    'waiting_child',
    'cancelled',
  ]),
  output: values.nullable(),
  error: z.string().nullable(),
  attempt: count,
  retry_count: count,
  automatic_retries: count,
  started_at: time.nullable(),
  ended_at: time.nullable(),
  may_have_taken_effect: z.boolean(),
  may_be_running: z.boolean(),
  cause: z.enum(['rejected', 'expired', 'unknown', 'gate', 'unreachable']).optional(),
  skip_reason: z.enum(['condition', 'jump', 'on_failure', 'person', 'item', 'ended']).optional(),
  request: preview.optional(),
  would_have_sent: preview.optional(),
  message: optionalText,
  fields: knownAs<Inputs>(values).optional(),
  approvals: z.array(z.object({ by: z.string(), comment: optionalText })).optional(),
  last_act: z.object({ action: z.enum(ACTIONS), by: z.string(), comment: optionalText }).optional(),
  round: count.optional(),
  rounds: count.optional(),
  item: knownAs<Json>(z.unknown()).optional(),
  branch: optionalText,
});

export interface StepJson extends z.output<typeof stepFields> {
  steps?: StepJson[];
}

const step: z.ZodType<StepJson> = named(
  'RunStep',
  stepFields.extend({ steps: z.array(z.lazy(() => step)).optional() }),
);

export const runRow = named(
  'RunSummary',
  runName.extend({
    mode: runMode,
    status: runStatus,
    url: z.string(),
    started_by: z.string(),
    started_by_trigger: z
      .enum(TRIGGER_TYPES)
      .nullable()
      .describe('The type of the trigger that `started_by` names, if it names one.'),
    started_at: time,
    ended_at: time.nullable(),
    parent_id: z.string().nullable(),
  }),
);

const runFields = runRow.extend({
  name: z.string(),
  inputs: values,
  trigger: values,
  ctx: values,
  error: z.string().nullable(),
  cancelled_by: z.string().nullable(),
  waiting: z
    .object({
      run: z.string(),
      status: runStatus,
      step: z.string(),
      attempt: count,
      since: time,
      expires_at: time.nullable(),
      who: texts.describe('At an approval or a question: who may decide and until when, in words.'),
    })
    .nullable(),
  steps: z.array(step),
  finally: z.array(step),
  failed_cleanup: texts,
  warnings: texts.describe(
    'What no status shows, in words: failures that it went past, and steps that may have taken effect.',
  ),
});

const childFields = z.object({
  id: z.string(),
  kind: z.enum(['sync', 'async', 'branch']),
  runbook: z.string(),
  step: z.string().nullable(),
  status: z.enum([...RUN_STATUSES, 'started', 'refused']),
});

export interface RunJson extends z.output<typeof runFields> {
  children: (z.output<typeof childFields> & { run?: RunJson })[];
}

const wholeRun = runFields.extend({
  children: z.array(childFields.extend({ run: z.lazy((): z.ZodType<RunJson> => run).optional() })),
});

export const run: z.ZodType<RunJson> = named('Run', wholeRun);

export const runView = wholeRun.extend({
  may: z.array(z.enum([...ACTIONS, 'abandon'])).describe('What you could do now.'),
  lock: z.object({ key: z.string(), holder: z.string().nullable() }).nullable(),
  alarms: texts.describe('The clean-up that failed, here or in a runbook that it waits for.'),
  briefing: z
    .array(knownAs<Block>(z.looseObject({ type: z.string() })))
    .describe('Who decides and what would run next, or what failed.'),
});

const definedSteps = z.array(z.looseObject({ name: z.string(), type: z.string() }));
export const pinnedSteps = z.object({ steps: definedSteps, finally: definedSteps });

export const logLine = named(
  'LogLine',
  z.object({
    at: time,
    run: runName,
    event: knownAs<LogLine['event']>(z.string()),
    step: optionalText,
    attempt: count.optional(),
    round: count.optional(),
    item: optionalText,
    request: preview.optional(),
    output: values.optional(),
    error: optionalText,
    aftermath: z.enum(['may_have_taken_effect', 'may_be_running']).optional(),
    message: optionalText,
    by: optionalText,
    surface: optionalText,
  }),
);
