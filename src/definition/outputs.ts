import type { Step, StepType } from './schema/steps.ts';

/** What `run` has in an expression. */
export const RUN_FIELDS = ['id', 'number', 'url', 'mode', 'started_by', 'started_at'] as const;

const OF_COMMANDS = ['exit_code', 'stdout', 'stderr', 'truncated', 'results'];

/** What each type of step outputs, beside `status` and `error`. */
const OUTPUT_FIELDS: Readonly<Record<StepType, readonly string[]>> = {
  command: OF_COMMANDS,
  script: OF_COMMANDS,
  http: ['status_code', 'headers', 'body'],
  aws: ['response', 'truncated'],
  notify: ['message'],
  approval: ['decision', 'by', 'comment'],
  ask: ['by'],
  wait: [],
  set: [],
  assert: [],
  branch: ['target'],
  wait_until: ['polls'],
  retry_loop: ['attempts'],
  for_each: ['count', 'results'],
  parallel: [],
  call: ['execution_mode'],
};

export function builtInFields(step: Step): string[] {
  const isPolling = (step.type === 'http' || step.type === 'aws') && step.until !== undefined;
  return ['status', 'error', ...OUTPUT_FIELDS[step.type], ...(isPolling ? ['polls'] : [])];
}

/** The outputs that the step's author named: its extracts, or the fields that it asks for. */
export function namedFields(step: Step): string[] {
  if (step.type === 'ask') return Object.keys(step.fields);
  return 'extract' in step ? Object.keys(step.extract) : [];
}
