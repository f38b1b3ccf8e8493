import nock from 'nock';
import { afterAll, expect, test, vi } from 'vitest';
import { createAwsClients } from '../../../src/actions/aws/clients.ts';
import { runnerOn } from './harness.ts';

// Every other test names a loopback endpoint. Here the SDK picks its own, and nock answers in this process.
nock.disableNetConnect();
vi.stubEnv('AWS_ENDPOINT_URL', undefined);
const clients = createAwsClients();
const run = runnerOn({ ...clients, account: async () => '111111111111' });

afterAll(() => {
  clients.close();
  vi.unstubAllEnvs();
  nock.restore();
});

test.each([
  ["the connection's region", {}, 'eu-west-1'],
  ["the step's own region", { region: 'ap-northeast-1' }, 'ap-northeast-1'],
])('a request goes over HTTPS to %s', async (_, fields, region) => {
  const aws = nock(`https://ecs.${region}.amazonaws.com`)
    .post('/')
    .reply(200, { clusterArns: [region] });
  expect(await run({ action: 'ecs:ListClusters', ...fields })).toMatchObject({
    output: { response: { clusterArns: [region] } },
  });
  aws.done();
});

test("a queue's URL does not choose where a signed request goes", async () => {
  const aws = nock('https://sqs.eu-west-1.amazonaws.com').post('/').reply(200, { Attributes: {} });
  const params = { QueueUrl: 'https://elsewhere.example.com/111111111111/jobs' };
  expect(await run({ action: 'sqs:GetQueueAttributes', params })).toMatchObject({ kind: 'completed' });
  aws.done();
});
