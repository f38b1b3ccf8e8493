import { formatPath, Refusal } from '../../src/core/refusal.ts';
import { checkDefinition } from '../../src/definition/check.ts';
import { definition } from '../../src/definition/schema/definition.ts';
import { translate } from '../../src/text/translate.ts';

export const told = (problems) =>
  problems.map(({ path, message }) => `${formatPath(path)}: ${translate(message, 'en')}`);

/** Checks a list of steps, or the fields of a runbook. */
export function check(runbook, context = {}) {
  const value = { name: 'Self', ...(Array.isArray(runbook) ? { steps: runbook } : runbook) };
  const checked = checkDefinition(value, { maxCommandTimeoutSeconds: 300, ...context });
  return { ...checked, problems: told(checked.problems), warnings: told(checked.warnings) };
}

export const problems = (runbook, context = {}) => check(runbook, context).problems;
export const parsed = (runbook) => definition.parse({ name: 'Other', ...runbook });

export function refusalOf(act) {
  try {
    act();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error('It was not refused.');
}

const builder =
  (type, usual = {}) =>
  (name, fields = {}) => ({ name, type, ...usual, ...fields });

export const http = builder('http', { url: 'https://example.com/' });
export const command = builder('command', {
  connection: 'prod',
  instance: 'i-0123456789abcdef0',
  run: 'uptime',
});
export const aws = builder('aws', { connection: 'prod', action: 'rds:DescribeDBInstances' });
export const approval = builder('approval');
export const ask = builder('ask', { message: 'Done?' });
export const wait = builder('wait', { duration: 1 });
export const waitUntil = builder('wait_until', { until: 'true' });
export const forEach = builder('for_each', { items: '{{ [1, 2] }}' });
export const retryLoop = builder('retry_loop', { until: 'true' });
export const say = (name, message = 'Hello', fields = {}) => ({ name, type: 'notify', message, ...fields });
export const set = (name, vars) => ({ name, type: 'set', vars });
export const branch = (name, goto) => ({ name, type: 'branch', cases: [{ when: 'true', goto }] });
export const call = (name, runbook, fields = {}) => ({ name, type: 'call', runbook, ...fields });
export const parallel = (name, ...lists) => ({
  name,
  type: 'parallel',
  branches: lists.map((steps, index) => ({ name: `b${index}`, steps })),
});
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(`s${index}`));
