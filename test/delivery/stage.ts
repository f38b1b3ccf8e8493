import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import type { Actions } from '../../src/actions/action.ts';
import { mapValues } from '../../src/core/json.ts';
import { type Definitions, definition } from '../../src/definition/schema/definition.ts';
import { createDelivery, type Directory } from '../../src/delivery/index.ts';
import type { DeliveryTiming } from '../../src/delivery/options.ts';
import type { Transport } from '../../src/delivery/transport.ts';
import type { Outcome } from '../../src/engine/task.ts';
import { createRunner } from '../../src/runner/index.ts';
import type { MailSettings } from '../../src/settings.ts';
import { createAgenda } from '../../src/store/agenda.ts';
import { createInboxStore } from '../../src/store/inbox.ts';
import { createRunStore } from '../../src/store/run-store.ts';
import { msg } from '../../src/text/message.ts';
import { createFakeTransport } from '../fakes/transport.ts';
import { openTestDatabase, testDatabaseUri } from '../support/database.ts';

export const [ANN, BO, CHIE] = ['ann@example.com', 'bo@example.com', 'chie@example.com'];
export const PATIENTLY = { timeout: 15_000, interval: 10 };

const MEMBERS = [
  { email: ANN, role: 'editor' },
  { email: BO, role: 'editor' },
  { email: CHIE, role: 'admin' },
] as const;

const directory: Directory = {
  membersAmong: async (_, { roles, members }) =>
    MEMBERS.filter(({ email, role }) => roles.includes(role) || members.includes(email)),
};

export const gate = (more = {}) => ({
  name: 'gate',
  type: 'approval',
  approvers: { members: [BO] },
  ...more,
});
export const say = (message: string, more = {}) => ({ name: message, type: 'notify', message, ...more });
export const broken = (name = 'broken') => ({ name, type: 'http', url: 'https://example.com/{item}' });

// One database serves every test in turn, since migrating a new one takes longer than most tests.
let mongodbUri: string | undefined;

/** The real runner and store, where every `http` step fails, with Slack and Teams in memory. */
export async function createStage(rates?: Transport['rates'], mail?: MailSettings) {
  mongodbUri ??= testDatabaseUri();
  const database = await openTestDatabase(mongodbUri);
  const used = (await database.db.collections()).filter(({ collectionName }) => collectionName !== 'format');
  await Promise.all(used.map((collection) => collection.deleteMany()));
  const warnings: string[] = [];
  const log = pino({ level: 'warn' }, { write: (line) => void warnings.push(line) });
  const [clock, urlOf] = [() => Date.now() + stage.ahead, () => ''];
  const pageOf = (project: string, run = '') => `https://bot.example.com/${project}/${run}`;
  const pinned: Definitions[] = [];
  const store = createRunStore(database, async ({ main }) => pinned[Number(main)], log);
  const [slack, teams] = [createFakeTransport('slack', rates), createFakeTransport('teams')];
  const deliveries = [];
  const inbox = createInboxStore(database);
  await inbox.preferences.change(CHIE, { locale: 'ja' });

  function newDelivery(timing: Partial<DeliveryTiming> = {}, on = database) {
    const quick = { poll: 25, cardInterval: 0, backoff: 4, grace: 5000, ...timing };
    const options = { database: on, store, directory, clock, log, urlOf, pageOf, mail, retentionDays: 90 };
    const created = createDelivery({ ...options, locale: 'en', timing: quick });
    deliveries.push(created);
    return created;
  }

  let failures = 0;
  const http = async (): Promise<Outcome> => ({
    kind: 'failed',
    error: msg('engine.assertion', { message: `Failure ${++failures}.` }),
  });
  const delivery = newDelivery();
  const updates = [];
  const runner = createRunner({
    ...{ store, clock, log, urlOf, pauseExpirySeconds: 86_400, retentionDays: 90 },
    agenda: createAgenda(database, log),
    actions: { http } as unknown as Actions,
    catalog: { isActive: async () => true, connection: async () => undefined },
    followers: [delivery.follower, async (update) => void updates.push(update)],
  });
  const outbox = database.connection.collection('outbox');

  const stage = {
    ...{
      mongodbUri,
      database,
      slack,
      teams,
      delivery,
      newDelivery,
      outbox,
      inbox,
      runner,
      updates,
      warnings,
    },
    inboxOf: (person: string) => inbox.list({ person, projects: ['default'], now: clock() }, { limit: 100 }),
    /** How far the runner's clock is ahead of real time. */
    ahead: 0,
    publish: () => delivery.start([slack.transport, teams.transport]),

    async start(main, { others = {}, ...header } = {}) {
      const definitions = mapValues({ main, ...others }, (written, name) =>
        definition.parse({ name, ...written }),
      );
      const { run } = await runner.startRun({
        ...{ project: 'default', runbook: 'main', mode: 'live', inputs: {}, trigger: { type: 'manual' } },
        ...{ startedBy: { kind: 'person', id: ANN }, surface: 'slack', unattended: false },
        channel: { service: 'slack', id: 'ops' },
        versions: { main: String(pinned.push(definitions) - 1) },
        definitions,
        ...header,
      });
      return run.header.id;
    },

    act: (id: string, action, by = BO, comment?: string) =>
      runner.act(id, {
        type: 'act',
        action,
        actor: { kind: 'person', id: by },
        role: 'editor',
        mayRun: true,
        surface: 'teams',
        comment,
      }),

    /** Waits until the followers have seen the run in this status. */
    reached: (id: string, status: string) =>
      expect
        .poll(async () => {
          const { run, settledSeq } = await store.reader.read(id);
          return settledSeq === run.seq && run.status;
        }, PATIENTLY)
        .toBe(status),

    /** And until chat is owed nothing more. */
    async shown(id: string, status: string) {
      await stage.reached(id, status);
      await stage.settled();
    },

    settled: () => expect.poll(() => outbox.countDocuments({ owedAt: { $exists: true } }), PATIENTLY).toBe(0),
  };

  await runner.start();
  onTestFinished(async () => {
    await runner.stop();
    await Promise.all(deliveries.map((started) => started.stop()));
    await database.close();
  });
  return stage;
}

/** The first words of each message's notification. */
export const newsOf = (messages) => messages.map(({ card }) => card.summary.split(' · ')[0]);
