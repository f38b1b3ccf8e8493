import '../support/offline.ts';
import { setTimeout as sleep } from 'node:timers/promises';
import { mongo } from 'mongoose';
import { type Reply, startHttpTarget } from '../fakes/http-target.ts';
import { startFakeSlack } from '../fakes/slack/index.ts';
import { startFakeSsm } from '../fakes/ssm/index.ts';
import { startFakeTeams } from '../fakes/teams/index.ts';
import { slackDriver } from '../journeys/drivers/slack.ts';
import { teamsDriver } from '../journeys/drivers/teams.ts';
import { type Bot, type BotOptions, createBot } from './bot.ts';
import type { Chance } from './chance.ts';
import { AWS_READ, AWS_WRITE, emailOf, INSTANCES, PEOPLE, runbooksFor } from './runbooks.ts';

export type World = Awaited<ReturnType<typeof createWorld>>;
export type WorldOptions = Omit<BotOptions, 'env' | 'teamsUrl'> & { mongodbUri: string; chance: Chance };

const COMMAND_MS = 400;
const API_PATIENCE_MS = 10_000;

/** An installation and all that is outside it, on loopback. No process runs until `open`. */
export async function createWorld({ mongodbUri, chance, ...options }: WorldOptions) {
  const { writes, ...systems } = await startSystems(chance);
  const { target, ssm } = systems;
  const slack = await startFakeSlack({ rateLimits: false });
  const teams = await startFakeTeams({ rateLimits: false });
  const drivers = { slack: slackDriver(slack), teams: teamsDriver(teams) };
  const client = new mongo.MongoClient(mongodbUri);
  const env = {
    MONGODB_URI: mongodbUri,
    PORT: '0',
    RUNBOOK_PUBLIC_URL: 'http://127.0.0.1:9',
    RUNBOOK_ADMINS: PEOPLE.map(emailOf).join(),
    RUNBOOK_SECRET_KEY: 'a key that is used in tests alone',
    RUNBOOK_HTTP_ALLOW: target.origin,
    AWS_ENDPOINT_URL: ssm.url,
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_SIGNING_SECRET: slack.signingSecret,
    TEAMS_APP_ID: teams.appId,
    TEAMS_APP_PASSWORD: teams.appPassword,
    TEAMS_TENANT_ID: teams.tenantId,
  };
  const bots = [0, 1, 2].map(() => createBot({ ...options, env, teamsUrl: teams.url }));
  const tokens = new Map<string, string>();

  /** The reply's body. It throws on anything but success. */
  async function api(bot: Bot, line: string, body?: object, { by = PEOPLE[0]!, key = '' } = {}) {
    const [method, path] = line.split(' ');
    const response = await fetch(`${bot.url()}/api/v1/projects/default/${path}`, {
      method,
      headers: {
        authorization: `Bearer ${tokens.get(by)}`,
        'content-type': 'application/json',
        ...(key && { 'idempotency-key': key }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(API_PATIENCE_MS),
    });
    if (!response.ok) throw new Error(`${line}: ${response.status} ${await response.text()}`);
    return response.json() as Promise<any>;
  }

  /** What people do in chat from now on reaches this process. */
  function routeChatTo(bot: Bot) {
    slack.deliverTo(`${bot.url()}/slack/events`);
    teams.deliverTo(`${bot.url()}/api/messages`);
  }

  async function addRunbook(bot: Bot, runbook: { slug: string; [field: string]: unknown }) {
    await api(bot, `PUT runbooks/${runbook.slug}`, runbook);
    await api(bot, `PUT runbooks/${runbook.slug}/status`, { status: 'active' });
  }

  return {
    ...{ target, ssm, slack, teams, drivers, bots, writes, api, routeChatTo, addRunbook },
    db: client.db(),

    /** Starts these processes, and sets the project up. Gives each person's hands in each chat service. */
    async open(started = bots) {
      await Promise.all(started.map((bot) => bot.start()));
      const first = started[0]!;
      for (const name of PEOPLE) tokens.set(name, await first.tokenFor(emailOf(name)));
      const actions = ['ssm:SendCommand', AWS_READ, AWS_WRITE];
      await api(first, 'PUT connections/prod', {
        type: 'aws',
        region: 'eu-west-1',
        mode: 'allowlist',
        actions,
      });
      for (const runbook of runbooksFor(target.origin)) await addRunbook(first, runbook);
      routeChatTo(first);
      const join = async (name: string) => ({
        name,
        slack: await drivers.slack.person(name),
        teams: await drivers.teams.person(name),
      });
      return Promise.all(PEOPLE.map(join));
    },

    async close() {
      await Promise.all(bots.map((bot) => bot.close()));
      await Promise.all([slack.close(), teams.close(), client.close(), systems.close()]);
    },
  };
}

/** What the runbooks act on. Each request takes a moment, so that faults find some in flight. */
async function startSystems(chance: Chance) {
  const writes: { mark: string; at: number }[] = [];
  const slowly = <Value>(value: Value) => sleep(chance.between(0, 300), value);
  function write<Value>(mark: string, reply: Value) {
    writes.push({ mark, at: Date.now() });
    return slowly(reply);
  }

  const target = await startHttpTarget();
  target.on('/read', () => slowly({ body: { ok: true } }));
  target.on('/write', ({ body }) => write(body, {}));
  target.on('/flaky', ({ body }) => write(body, chance.pick<Reply>([{}, {}, {}, { status: 503 }, 'drop'])));

  const ssm = await startFakeSsm({
    instances: INSTANCES.map((id) => ({ id, answers: { status: 'InProgress' } })),
  });
  ssm.aws.on(AWS_READ, () => slowly({ Topics: [] }));
  ssm.aws.on(AWS_WRITE, ({ Message }: any) => write(Message, { MessageId: 'sent' }));
  const agent = setInterval(() => {
    for (const command of ssm.commands) if (command.status === 'InProgress') command.status = 'Success';
  }, COMMAND_MS);

  function close() {
    clearInterval(agent);
    return Promise.all([target.close(), ssm.close()]);
  }
  return { target, ssm, writes, close };
}
