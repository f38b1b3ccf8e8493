import { afterEach, beforeEach, expect, vi } from 'vitest';
import { type AwsClients, createAwsClients } from '../../../src/actions/aws/clients.ts';
import { createSsmAction } from '../../../src/actions/ssm/index.ts';
import { connection } from '../../../src/definition/schema/connection.ts';
import { step } from '../../../src/definition/schema/steps.ts';
import { translate } from '../../../src/text/translate.ts';
import { type FakeSsm, startFakeSsm } from '../../fakes/ssm/index.ts';

export const idOf = (n: number) => `i-${String(n).padStart(17, '0')}`;
export const WEB = idOf(0);
export const AWKWARD = `it's $(id) \`id\` "x" {{ssm:/a}} $$ %PATH% \\ 障害\n\n`;

export function stepOf(fields): any {
  const what = fields.code ? { type: 'script' } : { type: 'command', run: 'true' };
  return step.parse({
    name: 'do',
    connection: 'prod',
    ...what,
    ...(!fields.targets && { instance: WEB }),
    ...fields,
  });
}

/** For each test, a fake SSM with the one instance WEB, and a clock that stands still until it is moved. */
export function useSsm() {
  let clients: AwsClients;
  const world = {
    ssm: undefined as unknown as FakeSsm,
    now: 0,
    /** Every receipt that was kept. */
    receipts: [] as any[],

    async perform(fields = {}, { signal = new AbortController().signal, actions, keep, ...task }: any = {}) {
      const action = createSsmAction({
        clients,
        clock: () => world.now,
        backoff: (round) => Math.min(round * 5, 50),
      });
      const defaults = {
        key: 'run-1/do/1',
        sentAt: world.now,
        rehearsal: false,
        isPoll: false,
        resumed: false,
      };
      const aws: any = connection.parse({
        type: 'aws',
        region: 'eu-west-1',
        actions: actions ?? ['ssm:SendCommand'],
      });
      const outcome: any = await action(
        { step: stepOf(fields), scope: { names: { awkward: AWKWARD }, now: 0 }, ...defaults, ...task },
        { connection: aws, signal, keep: keep ?? (async (receipt) => void world.receipts.push(receipt)) },
      );
      return { ...outcome, said: outcome.error && translate(outcome.error, 'en') };
    },

    /** Until the task has kept the ids of this many commands. */
    sent: (count = 1) =>
      expect
        .poll(() => world.receipts.at(-1)?.filter((host) => host.commandId).length, { interval: 5 })
        .toBe(count),
  };

  beforeEach(async () => {
    Object.assign(world, { now: Date.UTC(2027, 0), receipts: [] });
    world.ssm = await startFakeSsm({ instances: [{ id: WEB }], now: () => world.now });
    vi.stubEnv('AWS_ENDPOINT_URL', world.ssm.url);
    clients = createAwsClients();
  });
  afterEach(async () => {
    clients.close();
    await world.ssm.close();
  });
  return world;
}
