import { describe, expect, test } from 'vitest';
import { REPLY_BYTES } from '../../../src/actions/aws/reply.ts';
import { useFakeAws } from './harness.ts';

const t = useFakeAws();
const TIME = '2027-01-02T03:04:05.000Z';
const INVOKE = 'lambda:POST /2015-03-31/functions/job/invocations';
const invoke = {
  action: 'lambda:Invoke',
  declare: ['lambda:Invoke'],
  params: { FunctionName: 'job', Payload: { 名: 1 } },
};
const getObject = { action: 's3:GetObject', params: { Bucket: 'logs', Key: 'a.txt' } };

describe('a reply becomes JSON', () => {
  test('with ISO times and extracts, and nothing of the transport', async () => {
    const response = {
      DBInstances: [{ DBInstanceStatus: 'available', MultiAZ: true, InstanceCreateTime: TIME }],
    };
    t.aws.on('rds:DescribeDBInstances', response);
    const extract = { state: '$.DBInstances[0].DBInstanceStatus' };
    expect(await t.run({ action: 'rds:DescribeDBInstances', extract })).toEqual({
      kind: 'completed',
      output: { response, truncated: false, state: 'available' },
    });
  });

  test.each([
    [
      'ec2:DescribeInstances',
      {},
      { Reservations: [{ Instances: [{ InstanceId: 'i-1', State: { Code: 16 } }] }] },
    ],
    [
      'elasticloadbalancing:DescribeTargetHealth',
      { TargetGroupArn: 'a' },
      { TargetHealthDescriptions: [{ Target: { Id: 'i-1' } }] },
    ],
    ['cloudwatch:DescribeAlarms', { AlarmNames: ['a'] }, { MetricAlarms: [{ StateUpdatedTimestamp: TIME }] }],
    ['sns:Publish', { Message: 'a', MessageAttributes: { k: { DataType: 'String' } } }, { MessageId: '1' }],
    ['sns:GetTopicAttributes', { TopicArn: 'a' }, { Attributes: { DisplayName: '<a>' } }],
    [
      'dynamodb:GetItem',
      { TableName: 't', Key: { id: { B: '/wA=' } } },
      { Item: { id: { B: '/wA=' }, l: { L: [] } } },
    ],
    [
      'elasticloadbalancing:DeregisterTargets',
      { TargetGroupArn: 'a', Targets: [{ Id: 'i-1', Port: 80 }] },
      {},
    ],
    ['autoscaling:SetDesiredCapacity', { AutoScalingGroupName: 'a', DesiredCapacity: 2 }, {}],
  ])('%s, there and back', async (action, params, response) => {
    t.aws.on(action, response);
    expect((await t.run({ action, params })).output.response).toEqual(response);
    expect(t.aws.inputsOf(action)).toEqual([params]);
  });

  test('a body is text, both ways', async () => {
    t.aws.onRest(INVOKE, (_, response, body) => response.end(body));
    expect((await t.run(invoke)).output.response).toEqual({ StatusCode: 200, Payload: '{"名":1}' });
    t.aws.onRest('s3:GET /logs/a.txt', (_, response) => response.end('障害'));
    expect((await t.run(getObject)).output.response.Body).toBe('障害');
  });

  test('a Lambda function that throws fails the step, which keeps its output', async () => {
    t.aws.onRest(INVOKE, (_, response) =>
      response.setHeader('x-amz-function-error', 'Unhandled').end('boom'),
    );
    expect(await t.run(invoke)).toMatchObject({ kind: 'failed', output: { response: { Payload: 'boom' } } });
  });
});

describe('the size limit', () => {
  test.each([
    [0, { kind: 'completed' }],
    [1, { kind: 'failed', permanent: true, text: expect.stringMatching(/1,048,577 bytes.*1,048,576/) }],
  ])('%i bytes past it', async (excess, outcome) => {
    const Payload = 'x'.repeat(
      REPLY_BYTES + excess - JSON.stringify({ StatusCode: 200, Payload: '' }).length,
    );
    t.aws.onRest(INVOKE, (_, response) => response.end(Payload));
    expect(await t.run(invoke)).toMatchObject(outcome);
  });

  test('ends a download that never would', async () => {
    t.aws.onRest('s3:GET /logs/a.txt', (_, response) => response.write(Buffer.alloc(2 * REPLY_BYTES)));
    expect(await t.run(getObject)).toMatchObject({ kind: 'failed', permanent: true });
  });

  test('covers all the pages together', async () => {
    t.aws.on('ecs:ListClusters', ({ nextToken = '' }) => ({
      clusterArns: ['x'.repeat(400_000)],
      nextToken: `${nextToken}+`,
    }));
    expect(await t.run({ action: 'ecs:ListClusters', paginate: true })).toMatchObject({ permanent: true });
    expect(t.aws.inputsOf('ecs:ListClusters')).toHaveLength(3);
  });
});

describe('secrets are masked', () => {
  test('before extracts see them, keeping their names', async () => {
    const containerDefinitions = [{ name: 'web', environment: [{ name: 'PASSWORD', value: 'hunter2' }] }];
    t.aws.on('ecs:DescribeTaskDefinition', { taskDefinition: { containerDefinitions } });
    const extract = { env: '$..environment[*]' };
    const { output } = await t.run({
      action: 'ecs:DescribeTaskDefinition',
      params: { taskDefinition: 'web' },
      extract,
    });
    expect(output.env).toEqual([{ name: 'PASSWORD', value: '[masked]' }]);
  });

  test("among a log driver's options, whose others stay", async () => {
    const options = { apikey: 'hunter2', 'splunk-token': 'hunter2', 'awslogs-group': '/ecs/web' };
    const containerDefinitions = [{ logConfiguration: { logDriver: 'awsfirelens', options } }];
    t.aws.on('ecs:DescribeTaskDefinition', { taskDefinition: { containerDefinitions } });
    const { output } = await t.run({
      action: 'ecs:DescribeTaskDefinition',
      params: { taskDefinition: 'web' },
      extract: { options: '$..options' },
    });
    expect(output.options).toEqual([{ ...options, apikey: '[masked]', 'splunk-token': '[masked]' }]);
  });

  test("in a function's environment and its download address", async () => {
    const reply = {
      Configuration: { FunctionName: 'job', Environment: { Variables: { KEY: 'hunter2' } } },
      Code: { Location: 'signed' },
    };
    t.aws.onRest('lambda:GET /2015-03-31/functions/job', (_, response) =>
      response.end(JSON.stringify(reply)),
    );
    expect(
      (await t.run({ action: 'lambda:GetFunction', params: { FunctionName: 'job' } })).output.response,
    ).toEqual({
      Configuration: { FunctionName: 'job', Environment: { Variables: { KEY: '[masked]' } } },
      Code: { Location: '[masked]' },
    });
  });

  test.each([
    [
      'ec2:DescribeInstanceAttribute',
      { InstanceId: 'i-1', Attribute: 'userData' },
      { UserData: { Value: 'hunter2' } },
    ],
    [
      'ec2:DescribeVpnConnections',
      {},
      { VpnConnections: [{ Options: { TunnelOptions: [{ PreSharedKey: 'hunter2' }] } }] },
    ],
    ['autoscaling:DescribeLaunchConfigurations', {}, { LaunchConfigurations: [{ UserData: 'hunter2' }] }],
    ['ssm:ListCommands', {}, { Commands: [{ Parameters: { commands: ['hunter2'] } }] }],
    [
      'ssm:GetParameters',
      { Names: ['a'] },
      {
        Parameters: [
          { Type: 'SecureString', Value: 'hunter2' },
          { Type: 'String', Value: 'plain' },
        ],
      },
    ],
  ])('in %s, and nothing else is', async (action, params, reply) => {
    t.aws.on(action, reply);
    const { output } = await t.run({ action, params });
    expect(output.response).toEqual(JSON.parse(JSON.stringify(reply).replace('hunter2', '[masked]')));
  });
});

describe('pages', () => {
  const page = ({ Marker }) => ({
    DBInstances: [{ DBName: Marker ?? 'first' }],
    Marker: Marker ? undefined : 'second',
  });

  test('unread ones set truncated', async () => {
    t.aws.on('rds:DescribeDBInstances', page);
    expect((await t.run({ action: 'rds:DescribeDBInstances' })).output).toEqual({
      response: page({} as any),
      truncated: true,
    });
  });

  test('paginate joins their lists, and drops the spent marker', async () => {
    t.aws.on('rds:DescribeDBInstances', page);
    expect((await t.run({ action: 'rds:DescribeDBInstances', paginate: true })).output).toEqual({
      response: { DBInstances: [{ DBName: 'first' }, { DBName: 'second' }] },
      truncated: false,
    });
  });

  test('a key can be the cursor, and counts add up', async () => {
    const key = { id: { B: '/wA=' } };
    t.aws.on('dynamodb:Scan', ({ ExclusiveStartKey }) => ({
      Count: 2,
      LastEvaluatedKey: ExclusiveStartKey ? undefined : key,
    }));
    const { output } = await t.run({ action: 'dynamodb:Scan', params: { TableName: 't' }, paginate: true });
    expect(output.response).toEqual({ Count: 4 });
    expect(t.aws.inputsOf('dynamodb:Scan')[1]).toEqual({ TableName: 't', ExclusiveStartKey: key });
  });

  test('a cursor can lie one level down', async () => {
    const action = 'rds:DescribeEngineDefaultParameters';
    t.aws.on(action, ({ Marker }) => ({
      EngineDefaults: { Parameters: [{ Source: 'a' }], Marker: Marker ? undefined : 'm' },
    }));
    const { output } = await t.run({ action, params: { DBParameterGroupFamily: 'f' }, paginate: true });
    expect(output.response).toEqual({ EngineDefaults: { Parameters: [{ Source: 'a' }, { Source: 'a' }] } });
  });

  test('a token that comes back unchanged is the end', async () => {
    t.aws.on('logs:GetLogEvents', ({ nextToken }) => ({
      events: nextToken ? [] : [{ message: 'a' }],
      nextForwardToken: 'f',
    }));
    const { output } = await t.run({
      action: 'logs:GetLogEvents',
      params: { logStreamName: 's' },
      paginate: true,
    });
    expect(output).toMatchObject({ response: { events: [{ message: 'a' }] }, truncated: false });
  });

  test('an action that may write is never sent again for more', async () => {
    t.aws.on('dynamodb:ExecuteStatement', { NextToken: 'more' });
    const step = {
      action: 'dynamodb:ExecuteStatement',
      declare: ['dynamodb'],
      params: { Statement: 's' },
      paginate: true,
    };
    expect((await t.run(step)).output.truncated).toBe(true);
    expect(t.aws.inputsOf(step.action)).toHaveLength(1);
  });
});
