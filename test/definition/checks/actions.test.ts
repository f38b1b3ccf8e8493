import { expect, test } from 'vitest';
import { ask, aws, check, command, forEach, http, problems, say, waitUntil } from '../checking.ts';

const account = { type: 'aws', region: 'eu-west-1', mode: 'approved', actions: [], workers: 'open' };
const connections = {
  prod: account,
  narrow: { ...account, mode: 'allowlist', actions: ['rds:Describe*'] },
  pager: {
    type: 'http',
    base_url: 'https://example.com',
    header_names: [],
    secret_names: [],
    workers: 'open',
  },
};
const chosen = (env, step = command) => ({
  inputs: { env },
  steps: [step('a', { connection: '{{ inputs.env }}' })],
});
const fleet = (targets) => [command('a', { instance: undefined, targets })];

test.each([
  [[command('a', { connection: 'prd' })], 'Did you mean "prod"?'],
  [[command('a', { connection: 'constructor' })], 'no connection "constructor"'],
  [[command('a', { connection: 'pager' })], 'needs one of type aws'],
  [chosen({ type: 'string' }), 'an input of type choice'],
  [chosen({ type: 'choice', choices: ['prod', 'stage'] }), 'no connection "stage"'],
  [chosen({ type: 'choice', choices: ['prod', 'narrow'] }), 'ssm:SendCommand'],
  [[aws('a', { action: 'sts:AssumeRole' })], 'steps[0].action'],
  [[http('a', { connection: 'pager' })], 'the url is a path'],
  [[http('a', { connection: 'pager', url: '//example.org/' })], 'the url is a path'],
  [[http('a', { url: '/{{ run.id }}' })], 'must be a full one'],
  [[http('a', { headers: { HOST: 'a' } })], 'set when the request is sent'],
  [[http('a', { headers: { 'X Y': 'a' } })], "can't be a header's name"],
  [[http('a', { body: 'x' })], 'has no body'],
  [[http('a', { method: 'POST', until: 'true' })], 'needs a GET'],
  [[aws('a', { action: 'rds:RebootDBInstance', until: 'true' })], 'read-only AWS action'],
  [[http('a', { method: 'POST' }), waitUntil('b', { poll: 'a' })], 'not a GET http step'],
  [[waitUntil('b', { poll: 'a' }), http('a')], 'has no value yet'],
  [[http('a', { extract: { x: 'status' } })], 'not a JSONPath'],
  [[http('a', { extract: { x: '$[?match(@, "a")]' } })], 'not a JSONPath'],
  [[http('a', { extract: { status: '$.status' } })], 'already an output'],
  [[ask('a', { fields: { by: {} } })], 'already an output'],
  [[forEach('a', { items: 'inputs.hosts', steps: [say('b')] })], 'plain text, not a list'],
  [[command('a', { env: { 'A;B': 1 } })], "can't be an environment variable's name"],
  [[command('a', { env: { LD_PRELOAD: 1 } })], 'how programs or the shell start'],
  [[command('a', { env: { Path: 1 } })], 'how programs or the shell start'],
  [[command('a', { targets: { ids: ['i-1'] } })], 'either instance or targets'],
  [
    [command('a', { instance: undefined, targets: { ids: ['i-1'] }, extract: { instance: '$.id' } })],
    'already an output',
  ],
  [fleet(undefined), 'either instance or targets'],
  [fleet({}), 'either ids or tags'],
  [fleet({ tags: {} }), "can't be empty"],
  [fleet({ ids: ['i-1', 'mi-1'] }), 'targets.ids[1]: "mi-1" is an on-premises'],
  [[command('a', { timeout: 29 })], 'out of range'],
  [[command('a', { timeout: 301 })], 'RUNBOOK_MAX_COMMAND_TIMEOUT'],
  [[http('a', { timeout: 301 })], 'out of range'],
])('an action that could not run is a problem (%#)', (runbook, cause) => {
  expect(problems(runbook, { connections })).toEqual([expect.stringContaining(cause)]);
});

test('every choice of connection may be sound', () => {
  expect(problems(chosen({ type: 'choice', choices: ['prod', 'narrow'] }, aws), { connections })).toEqual([]);
});

test('offline, any connection is taken on trust', () => {
  expect(problems([command('a', { connection: 'anything' })])).toEqual([]);
});

test('the operator can raise the ceiling for commands', () => {
  expect(problems([command('a', { timeout: '1h' })], { maxCommandTimeoutSeconds: 3600 })).toEqual([]);
});

test.each([
  [aws('a', { retries: 2 }), 'never tried again'],
  [http('a', { until: 'true', interval: 5, max_wait: 25_001 }), '5,000 polls'],
])('a setting that will not have its effect is a warning (%#)', (step, cause) => {
  expect(check([step])).toMatchObject({ problems: [], warnings: [expect.stringContaining(cause)] });
});
