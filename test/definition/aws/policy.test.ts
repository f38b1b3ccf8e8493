import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assertActionAllowed, commandsDenial } from '../../../src/definition/aws/policy.ts';
import { isReadOnlyAction } from '../../../src/definition/aws/read-only.ts';
import { matchesPattern, parseAction, parsePattern, SERVICES } from '../../../src/definition/aws/services.ts';
import {
  awsStepProblems,
  connectionProblems,
  connectionWarnings,
} from '../../../src/definition/aws/step-problems.ts';
import { commandStep } from '../../../src/definition/schema/action-steps.ts';
import { translate } from '../../../src/text/translate.ts';
import { connectionOf, stepOf } from '../../actions/aws/harness.ts';

const approved = connectionOf();
const listing = (...actions: string[]) => connectionOf({ mode: 'allowlist', actions });
const attempt =
  (action: string, params = {}, declare: string[] = [], connection = approved) =>
  () =>
    assertActionAllowed({ action, declare }, connection, params);
const told = (problems) =>
  problems.map(({ path, message }) => `${path.join('.')}: ${translate(message, 'en')}`);

describe('always denied, declared or not', () => {
  test.each([
    ['secretsmanager:GetSecretValue', {}, /reads a secret/],
    ['secrets-manager:batch_get_secret_value', {}, /reads a secret/],
    ['kms:Decrypt', {}, /reads a secret/],
    ['iam:CreateAccessKey', {}, /access key or a login/],
    ['IAM: update-login-profile ', {}, /access key or a login/],
    ['ssm:GetParametersByPath', { WithDecryption: true }, /decrypted parameter/],
    ['ssm:GetParameter', { WithDecryption: 'false' }, /decrypted parameter/],
    ['logs:FilterLogEvents', { unmask: true }, /protected log data/],
    ['ec2:GetPasswordData', {}, /hands out a credential/],
    ['ecr:GetAuthorizationToken', {}, /hands out a credential/],
    ['ssm:StartSession', {}, /hands out a credential/],
    ['s3:generate_presigned_url', {}, /client-side helper/],
    ['s3:getSignedUrl', {}, /client-side helper/],
    ['ec2:waitUntilInstanceRunning', {}, /client-side helper/],
    ['ssm:SendCommand', {}, /command or script step/],
    ['account:StartPrimaryEmailUpdate', {}, /access key or a login/],
  ])('%s', (action, params, reason) => {
    expect(attempt(action, params)).toThrow(reason);
    expect(attempt(action, params, [action])).toThrow(reason);
  });

  test('all of STS, which can not even be declared', () => {
    expect(attempt('sts:GetCallerIdentity')).toThrow(/STS issues temporary credentials/);
    expect(attempt('ec2:DescribeInstances', {}, ['STS:*'])).toThrow(/STS can't be declared/);
  });

  test.each([
    'DeleteDBInstance',
    'rds:ＤeleteDBInstance',
    'rds:Dеlete',
    'rds:$Command',
    'rds:Delete*',
    'rds:a:b',
  ])('%s is no action', (action) => expect(attempt(action)).toThrow(/not an AWS action/));

  test('a service that is not shipped', () => {
    expect(attempt('lamda:Invoke')).toThrow(/not a service.*Did you mean "lambda"/);
    expect(attempt('constructor:Get')).toThrow(/not a service/);
  });
});

describe('denied until declared on an approved connection', () => {
  test.each([
    ['iam:ListRoles', {}],
    ['organizations:ListAccounts', {}],
    ['account:ListRegions', {}],
    ['billing:ListBillingViews', {}],
    ['budgets:DescribeBudgets', {}],
    ['ce:GetCostAndUsage', {}],
    ['ec2:TerminateInstances', {}],
    ['ec2:RunInstances', {}],
    ['rds:create_db_snapshot', {}],
    ['autoscaling:BatchDeleteScheduledAction', {}],
    ['sqs:PurgeQueue', {}],
    ['lambda:Invoke', {}],
    ['rds:RestoreDBInstanceToPointInTime', {}],
    ['cloudtrail:StopLogging', {}],
    ['sns:AddPermission', {}],
    ['sqs:SetQueueAttributes', { Attributes: { Policy: '{}' } }],
    ['rds:ModifyDBInstance', { MasterUserPassword: 'x' }],
    ['ec2:ModifyInstanceAttribute', { UserData: {} }],
    ['autoscaling:SetDesiredCapacity', { DesiredCapacity: 0 }],
    ['eks:UpdateNodegroupConfig', { scalingConfig: { desiredSize: 0 } }],
  ])('%s', (action, params) => {
    const [service] = action.split(':');
    expect(attempt(action, params, ['s3', `${service}:Other`])).toThrow(`declare: ["${action}"]`);
    for (const entry of [action, service, `${service}:*`])
      expect(attempt(action, params, [entry])).not.toThrow();
    expect(attempt(action, params, [action], listing(action))).toThrow(/allowlist connection never permits/);
  });

  test.each([
    ['rds:RebootDBInstance', {}],
    ['elbv2:DeregisterTargets', {}],
    ['ecs:UpdateService', { desiredCount: 2 }],
    ['autoscaling:UpdateAutoScalingGroup', { MinSize: 0 }],
    ['ssm:GetParameter', { WithDecryption: false }],
  ])('%s needs no declaration', (action, params) => expect(attempt(action, params)).not.toThrow());
});

describe('an allowlist', () => {
  test('permits what it lists, in any spelling, and a declaration adds nothing', () => {
    const connection = listing('rds:Describe*', 'elbv2:register-targets');
    expect(attempt('rds:DescribeEvents', {}, [], connection)).not.toThrow();
    expect(attempt('elasticloadbalancing:RegisterTargets', {}, [], connection)).not.toThrow();
    expect(attempt('ec2:DescribeInstances', {}, ['ec2'], connection)).toThrow(
      /not on the connection's allowlist/,
    );
  });

  test('of * permits every service and commands, but nothing that needs declaring', () => {
    expect(attempt('rds:RebootDBInstance', {}, [], listing('*'))).not.toThrow();
    expect(commandsDenial(listing('*'))).toBeUndefined();
    expect(attempt('rds:DeleteDBInstance', {}, ['rds'], listing('*'))).toThrow(/never permits/);
    expect(attempt('rds:RebootDBInstance', {}, [], listing('*:Describe*'))).toThrow(/not on the/);
    for (const all of ['*', '*:*']) expect(attempt('iam:ListRoles', {}, [all])).toThrow(/can't be declared/);
  });

  test('must list ssm:SendCommand for commands', () => {
    for (const connection of [approved, listing('ssm:SendCommand'), listing('ssm:*')]) {
      expect(commandsDenial(connection)).toBeUndefined();
    }
    expect(commandsDenial(listing('ssm:Get*'))?.key).toBe('aws.commandsNotListed');
    const step = commandStep.parse({ type: 'command', name: 'a', connection: 'prod', run: 'true' });
    expect(told(awsStepProblems(step, listing()))).toEqual([expect.stringMatching(/^connection: /)]);
    expect(awsStepProblems(step, undefined)).toEqual([]);
  });

  test('matches as a regular expression would', () => {
    const word = (...letters: string[]) =>
      fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 6 });
    const property = fc.property(word('a', 'b', '*'), word('a', 'b'), (pattern, name) => {
      const expected = new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name);
      expect(matchesPattern(parsePattern(`s3:${pattern}`)!, parseAction(`s3:${name}`)!)).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('entries that could never match are reported', () => {
    const connection = listing('rds:*', 'rds', 'rsd:Describe*', '*');
    expect(told(connectionProblems(connection))).toEqual([
      expect.stringMatching(/^actions.1: .*not an action or a pattern/),
    ]);
    expect(told(connectionWarnings(connection))).toEqual([
      expect.stringMatching(/^actions.2: .*not a service/),
    ]);
  });
});

describe('saving a step', () => {
  const problems = (fields: object) =>
    told(awsStepProblems(stepOf({ action: 'rds:DescribeEvents', ...fields }), undefined));

  test('reports every problem at its place, with no connection too', () => {
    expect(
      problems({ action: 'rds:DeleteDBInstance', declare: ['sts', 'rds:Delete*'], region: 'Tokyo' }),
    ).toEqual(
      ['action', 'declare.0', 'declare.1', 'region'].map((path) => expect.stringMatching(`^${path}: `)),
    );
  });

  test('leaves templates for the run', () => {
    expect(
      problems({ action: 'ssm:GetParameter', params: { WithDecryption: '{{ x }}' }, region: '{item}' }),
    ).toEqual([]);
  });

  test('takes 16 actions of 12 services, and no more', () => {
    const actions = (count: number) => Array.from({ length: count }, (_, i) => `ec2:Create${i}`);
    expect(problems({ declare: actions(16) })).toEqual([]);
    expect(problems({ declare: actions(17) })).toEqual([
      expect.stringMatching(/17 actions; the limit is 16/),
    ]);
    expect(problems({ declare: SERVICES.slice(0, 12) })).toEqual([]);
    expect(problems({ declare: SERVICES.slice(0, 13) })).toEqual([
      expect.stringMatching(/13 services; the limit is 12/),
    ]);
  });
});

test.each([
  ['rds:describe_db_instances', true],
  ['dynamodb:TransactGetItems', true],
  ['rds:DownloadDBLogFilePortion', true],
  ['elasticache:TestFailover', false],
  ['sqs:ReceiveMessage', false],
  ['logs:StartQuery', false],
  ['ssm:GetAccessToken', false],
  ['sts:GetSessionToken', false],
  ['DescribeInstances', false],
])('%s is read-only: %s', (action, expected) => expect(isReadOnlyAction(action)).toBe(expected));
