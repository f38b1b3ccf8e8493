import { describe, expect, test, vi } from 'vitest';
import { awsSchemaProblems } from '../../../src/actions/aws/check.ts';
import { translate } from '../../../src/text/translate.ts';
import { startFakeAws } from '../../fakes/aws/index.ts';
import { stepOf, useFakeAws } from './harness.ts';

const t = useFakeAws();

describe('what is sent', () => {
  test('templates are rendered, keep their types, and may choose the region', async () => {
    t.aws.on('rds:RebootDBInstance', {});
    const params = { DBInstanceIdentifier: 'db-{{ inputs.name }}', ForceFailover: '{{ inputs.force }}' };
    const scope = { names: { inputs: { name: 'a&b={{ 1 }}', force: true, region: 'us-east-2' } }, now: 0 };
    await t.run(
      { action: 'RDS:reboot_db_instance', params, region: '{{ inputs.region }}' },
      { task: { scope } },
    );
    expect(t.aws.calls.at(-1)).toMatchObject({
      action: 'rds:RebootDBInstance',
      region: 'us-east-2',
      input: { DBInstanceIdentifier: 'db-a&b={{ 1 }}', ForceFailover: true },
    });
  });

  test("with no region on the connection, the step's is used, or else the SDK's", async () => {
    t.aws.on('rds:DescribeEvents', {});
    const send = (fields = {}) =>
      t.run({ action: 'rds:DescribeEvents', ...fields }, { connection: { region: undefined } });
    vi.stubEnv('AWS_CONFIG_FILE', '/dev/null').stubEnv('AWS_SHARED_CREDENTIALS_FILE', '/dev/null');
    vi.stubEnv('AWS_REGION', undefined);
    expect(await send()).toMatchObject({ kind: 'failed', text: expect.stringContaining('AWS_REGION') });
    await send({ region: 'us-west-2' });
    vi.stubEnv('AWS_REGION', 'ca-central-1');
    await send();
    const sent = t.aws.calls.filter(({ action }) => action === 'rds:DescribeEvents');
    expect(sent.map(({ region }) => region)).toEqual(['us-west-2', 'ca-central-1']);
  });

  test('Organizations is called where it is declared, and names its accounts', async () => {
    const response = { Accounts: [{ Id: '1', Name: 'prod' }] };
    t.aws.on('organizations:ListAccounts', response);
    const outcome = await t.run({ action: 'organizations:ListAccounts', declare: ['organizations'] });
    expect(outcome.output.response).toEqual(response);
  });

  test('an ISO time reaches a service whose SDK would drop text', async () => {
    t.aws.on('rds:DescribeEvents', {});
    await t.run({ action: 'rds:DescribeEvents', params: { StartTime: '2027-01-02T12:00:00.123456+09:00' } });
    expect(t.aws.inputsOf('rds:DescribeEvents')).toEqual([{ StartTime: '2027-01-02T03:00:00.123Z' }]);
  });

  test('filters reach EC2', async () => {
    const params = { Filters: [{ Name: 'tag:role', Values: ['web', '障害'] }] };
    t.aws.on('ec2:DescribeInstances', {});
    await t.run({ action: 'ec2:DescribeInstances', params });
    expect(t.aws.inputsOf('ec2:DescribeInstances')).toEqual([params]);
  });

  test('an empty list that clears a setting is sent', async () => {
    const params = { service: 'web', placementConstraints: [] };
    t.aws.on('ecs:UpdateService', {});
    await t.run({ action: 'ecs:UpdateService', params });
    expect(t.aws.inputsOf('ecs:UpdateService')).toEqual([params]);
  });

  test('a queue URL does not choose the host', async () => {
    const other = await startFakeAws();
    t.aws.on('sqs:GetQueueAttributes', {});
    const params = { QueueUrl: `${other.url}/111111111111/jobs` };
    await t.run({ action: 'sqs:GetQueueAttributes', params });
    expect(t.aws.inputsOf('sqs:GetQueueAttributes')).toEqual([params]);
    expect(other.calls).toEqual([]);
    await other.close();
  });

  test('a task that is taken up after a crash carries the same idempotency token', async () => {
    t.aws.on('ecs:RunTask', {});
    const step = {
      action: 'ecs:RunTask',
      declare: ['ecs'],
      params: { taskDefinition: 'job' },
      idempotent: true,
    };
    for (const task of [{}, { resumed: true }, { key: 'run-2' }]) await t.run(step, { task });
    const [first, again, other] = t.aws.inputsOf('ecs:RunTask').map((input) => input.clientToken);
    expect(first).toMatch(/^[\da-f-]{36}$/);
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });

  test('a rehearsal sends nothing, not even to STS', async () => {
    const connection = { role_arn: 'arn:aws:iam::222222222222:role/ops' };
    const outcome = await t.run(
      { action: 'ec2:DescribeInstances' },
      { connection, task: { rehearsal: true } },
    );
    expect(outcome).toEqual({ kind: 'rehearsed' });
    expect(t.aws.calls).toEqual([]);
  });
});

describe.each([false, true])('refused before anything is sent (rehearsal: %s)', (rehearsal) => {
  test.each([
    ['ec2:DescribeInstances', { instanceIds: ['i-1'] }, /instanceIds is not a parameter.*"InstanceIds"/],
    [
      'ec2:DescribeInstances',
      { Filters: [{ Name: 'a', Value: ['b'] }] },
      /Filters\[0\]\.Value is not.*"Values"/,
    ],
    ['ec2:DescribeInstances', { constructor: 1 }, /constructor is not a parameter/],
    ['ec2:DescribeInstances', { InstanceIds: 'i-1' }, /must be a list, but is "i-1"/],
    ['ec2:DescribeInstances', { InstanceIds: null }, /must be a list, but is null/],
    ['ec2:DescribeInstances', { InstanceIds: '{{ [] }}' }, /InstanceIds is empty/],
    ['ec2:DescribeInstances', { InstanceIds: [''] }, /InstanceIds\[0\] is empty/],
    ['ec2:DescribeInstances', { Filters: [{}] }, /Filters\[0\] is empty/],
    ['ec2:DescribeInstances', { Filters: [{ Name: 'a', Values: [] }] }, /Values is empty/],
    ['ec2:DescribeInstances', { Filters: [{ Name: 'a' }] }, /Values is required/],
    ['ec2:DescribeInstances', '{{ [1] }}', /params must be a map/],
    ['autoscaling:SuspendProcesses', { AutoScalingGroupName: 'a', ScalingProcesses: [] }, /is empty/],
    ['ecs:DescribeClusters', { clusters: [] }, /is empty/],
    ['ecs:UpdateService', { cluster: '', service: 'web' }, /cluster is empty/],
    ['ecs:UpdateService', { service: 'web', desiredCount: '2' }, /must be a number/],
    ['ecs:UpdateService', { service: 'web', desiredCount: '{{ 1 - 1 }}' }, /capacity of 0/],
    ['rds:DescribeDBInstances', { DBInstanceIdentifier: '' }, /is empty/],
    ['rds:RebootDBInstance', {}, /DBInstanceIdentifier is required/],
    ['rds:DescribeEvents', { StartTime: '2027-01-02T03:00:00' }, /ISO time with its zone/],
    ['rds:DescribeEvents', { StartTime: '2027-02-30T03:00:00Z' }, /ISO time/],
    ['dynamodb:GetItem', { TableName: 't', Key: { id: { B: 'not base64' } } }, /base64/],
    ['ssm:GetParameter', { Name: 'a', WithDecryption: '{{ true }}' }, /always denied with WithDecryption/],
    ['ssm:GetParameter', { Name: 'a', WithDecryption: 'false' }, /true or false/],
    [
      'ssm:GetParameter',
      '{{ \'{"Name":"a","__proto__":{"WithDecryption":true}}\' | fromjson }}',
      /__proto__ is not/,
    ],
    [
      'lambda:UpdateFunctionConfiguration',
      { FunctionName: 'f', Environment: { Variables: { A: '[masked]' } } },
      /was masked/,
    ],
    ['rds:RebootDbInstanse', {}, /no operation.*"RebootDBInstance"/],
    ['rds:constructor', {}, /no operation/],
    ['logs:StartLiveTail', {}, /stream of events/],
    ['ec2:terminate-instances', { InstanceIds: ['i-1'] }, /denied by default/],
  ])('%s with %j', async (action, params, reason) => {
    await expect(t.run({ action, params }, { task: { rehearsal } })).rejects.toThrow(reason);
    expect(t.aws.calls).toEqual([]);
  });

  test('a region that renders to something else', async () => {
    const step = { action: 'ec2:DescribeInstances', region: '{{ "eu west" }}' };
    await expect(t.run(step, { task: { rehearsal } })).rejects.toThrow(/not an AWS region/);
  });
});

describe('saving', () => {
  const problems = async (action: string, params: unknown) =>
    (await awsSchemaProblems(stepOf({ action, params }))).map(({ path, message }) => [
      path.join('.'),
      translate(message, 'en'),
    ]);

  test('reports every literal mistake with its place', async () => {
    expect(await problems('ec2:StopInstances', { InstanceIds: [1], force: '{{ x }}' })).toEqual([
      ['params.InstanceIds.0', expect.stringContaining('must be text')],
      ['params.force', expect.stringContaining('"Force"')],
    ]);
    expect(await problems('ec2:StopInstance', {})).toEqual([
      ['action', expect.stringContaining('"StopInstances"')],
    ]);
  });

  test('leaves templates for later, and other services to the deny rules', async () => {
    expect(await problems('ec2:StopInstances', { InstanceIds: '{{ ids }}', Force: '{item}' })).toEqual([]);
    expect(await problems('ec2:StopInstances', '{{ params }}')).toEqual([]);
    expect(await problems('kms:Decrypt', {})).toEqual([]);
  });
});
