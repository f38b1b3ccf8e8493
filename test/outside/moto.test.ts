import '../support/offline.ts';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createAwsClients } from '../../src/actions/aws/clients.ts';
import { runnerOn } from '../actions/aws/harness.ts';
import { startMoto } from './support/moto.ts';

// moto is an imitation of AWS that we did not write, so it checks our own fake's idea of the protocols.

const clients = createAwsClients();
const run = runnerOn(clients);
let moto: Awaited<ReturnType<typeof startMoto>>;

beforeAll(async () => {
  moto = await startMoto();
  vi.stubEnv('AWS_ENDPOINT_URL', moto.url);
}, 900_000);
afterAll(async () => {
  clients.close();
  await moto?.stop();
});

async function call(action: string, params = {}, { connection = {}, ...fields }: any = {}) {
  const outcome = await run({ action, params, declare: [action], timeout: 120, ...fields }, { connection });
  expect(outcome).toMatchObject({ kind: 'completed' });
  return outcome.output;
}

test('a tag picks out one instance, which alone is stopped', async () => {
  for (const Value of ['web', 'db']) {
    const TagSpecifications = [{ ResourceType: 'instance', Tags: [{ Key: 'role', Value }] }];
    await call('ec2:RunInstances', { ImageId: 'ami-12c6146b', MinCount: 1, MaxCount: 1, TagSpecifications });
  }
  const Filters = [{ Name: 'tag:role', Values: ['web'] }];
  const { ids } = await call('ec2:DescribeInstances', { Filters }, { extract: { ids: '$..InstanceId' } });
  await call('ec2:StopInstances', { InstanceIds: ids });
  const { states } = await call(
    'ec2:DescribeInstances',
    {},
    { extract: { states: '$..Instances[*].State.Name' } },
  );
  expect(states).toEqual(['stopped', 'running']);
});

test('a database is rebooted, and one that is missing fails with the code from AWS', async () => {
  const params = { DBInstanceIdentifier: 'orders' };
  await call('rds:CreateDBInstance', {
    ...params,
    DBInstanceClass: 'db.t3.micro',
    Engine: 'postgres',
    AllocatedStorage: 20,
  });
  const { response } = await call('rds:RebootDBInstance', params);
  expect(response.DBInstance.InstanceCreateTime).toMatch(/^\d{4}-.*Z$/);
  const missing = await run({ action: 'rds:RebootDBInstance', params: { DBInstanceIdentifier: 'nope' } });
  expect(missing).toMatchObject({ kind: 'failed', text: expect.stringContaining('DBInstanceNotFound') });
});

test("an assumed role acts in the role's account", async () => {
  const connection = { role_arn: 'arn:aws:iam::222222222222:role/ops', external_id: 'shared' };
  const { response } = await call('sns:CreateTopic', { Name: 'pages' }, { connection });
  expect(response.TopicArn).toContain(':222222222222:');
  expect((await call('sns:ListTopics')).response.Topics).toEqual([]);
});

test('objects are written, read as text, and listed page by page', async () => {
  const Bucket = 'reports';
  await call('s3:CreateBucket', { Bucket, CreateBucketConfiguration: { LocationConstraint: 'eu-west-1' } });
  for (const Key of ['a', 'b', 'c']) await call('s3:PutObject', { Bucket, Key, Body: `障害 ${Key}` });
  expect((await call('s3:GetObject', { Bucket, Key: 'b' })).response.Body).toBe('障害 b');
  expect((await call('s3:ListObjectsV2', { Bucket, MaxKeys: 2 })).truncated).toBe(true);
  const all = await call(
    's3:ListObjectsV2',
    { Bucket, MaxKeys: 2 },
    { paginate: true, extract: { keys: '$..Key' } },
  );
  expect(all).toMatchObject({ keys: ['a', 'b', 'c'], truncated: false, response: { KeyCount: 3 } });
});

test('records are paged by a cursor of several parts', async () => {
  const { response } = await call('route53:CreateHostedZone', { Name: 'example.com', CallerReference: 'a' });
  const params = { HostedZoneId: response.HostedZone.Id, MaxItems: 1 };
  const { types } = await call('route53:ListResourceRecordSets', params, {
    paginate: true,
    extract: { types: '$..Type' },
  });
  expect(types).toEqual(['NS', 'SOA']);
});

test('a plain parameter is read, and a secure one is masked', async () => {
  for (const Type of ['String', 'SecureString'])
    await call('ssm:PutParameter', { Name: `/app/${Type}`, Type, Value: 'hunter2' });
  const { values } = await call(
    'ssm:GetParametersByPath',
    { Path: '/app' },
    { extract: { values: '$..Value' } },
  );
  expect(values).toEqual(['hunter2', '[masked]']);
});

test.each([
  'autoscaling:DescribeAutoScalingGroups',
  'cloudfront:ListDistributions',
  'cloudtrail:DescribeTrails',
  'cloudwatch:DescribeAlarms',
  'dynamodb:ListTables',
  'ecs:ListClusters',
  'eks:ListClusters',
  'elasticache:DescribeCacheClusters',
  'elbv2:DescribeLoadBalancers',
  'iam:ListRoles',
  'lambda:ListFunctions',
  'logs:DescribeLogGroups',
  'sqs:ListQueues',
])('%s answers', async (action) => {
  expect((await call(action, {}, { paginate: true })).truncated).toBe(false);
});
