import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import type { AwsBudget } from '../../../src/actions/aws/budget.ts';
import { type AwsClients, createAwsClients } from '../../../src/actions/aws/clients.ts';
import { createAwsAction } from '../../../src/actions/aws/index.ts';
import { awsStep } from '../../../src/definition/schema/action-steps.ts';
import { type AwsConnection, connection } from '../../../src/definition/schema/connection.ts';
import { translate } from '../../../src/text/translate.ts';
import { type FakeAws, startFakeAws } from '../../fakes/aws/index.ts';

export const stepOf = (fields: object) =>
  awsStep.parse({ type: 'aws', name: 'call', connection: 'prod', ...fields });

export const connectionOf = (fields: object = {}) =>
  connection.parse({ type: 'aws', region: 'eu-west-1', mode: 'approved', ...fields }) as AwsConnection;

interface Circumstances {
  connection?: object;
  task?: object;
  signal?: AbortSignal;
  keep?: () => Promise<void>;
}

/** Does one `aws` task. A failure's message is added in English, as `text`. */
export function runnerOn(clients: AwsClients, budget: AwsBudget = { take: async () => 0 }) {
  const action = createAwsAction({ clients, budget });
  return async (fields: object, given: Circumstances = {}): Promise<any> => {
    const task = {
      step: stepOf(fields),
      scope: { names: {}, now: 0 },
      key: 'run-1',
      sentAt: 0,
      rehearsal: false,
      isPoll: false,
      resumed: false,
    };
    const outcome = await action(
      { ...task, ...given.task },
      {
        connection: connectionOf(given.connection),
        signal: given.signal ?? new AbortController().signal,
        keep: given.keep ?? (async () => {}),
      },
    );
    return 'error' in outcome ? { ...outcome, text: translate(outcome.error, 'en') } : outcome;
  };
}

/** One fake for the file, and fresh clients for each test. */
export function useFakeAws() {
  const world = {} as { aws: FakeAws; clients: AwsClients; run: ReturnType<typeof runnerOn> };
  beforeAll(async () => {
    world.aws = await startFakeAws();
  });
  beforeEach(() => {
    vi.stubEnv('AWS_ENDPOINT_URL', world.aws.url);
    world.aws.reset();
    world.clients = createAwsClients();
    world.run = runnerOn(world.clients);
  });
  afterEach(() => {
    world.clients.close();
    vi.unstubAllEnvs();
    expect(world.aws.violations.splice(0)).toEqual([]);
  });
  afterAll(() => world.aws.close());
  return world;
}
