import { expect, onTestFinished } from 'vitest';
import type { CrashPoint } from '../../src/runner/crash-points.ts';
import type { Timing } from '../../src/runner/options.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { startFakeSsm } from '../fakes/ssm/index.ts';
import { apiClient, ok } from '../support/api-client.ts';
import { ADMIN, type Bot, type BotOptions, startBot } from '../support/bot.ts';
import { startBotProcess } from '../support/bot-process.ts';

const HOST = 'i-0123456789abcdef0';
/** Leases that run out within a test. */
export const SHORT_LEASE = { heartbeat: 100, deadAfter: 1500, sweep: 200 };
export const APPROVAL = { name: 'gate', type: 'approval', approvers: { roles: ['admin', 'editor'] } };
export const UNKNOWN = {
  status: 'paused',
  steps: [{ status: 'failed', error: expect.stringContaining('Outcome unknown') }],
};

export type Stage = Awaited<ReturnType<typeof startStage>>;

export function eventually<Value>(read: () => Value | Promise<Value>) {
  return expect.poll(read, { interval: 20 });
}

export function collection(bot: Bot, name: string) {
  return bot.app.database.connection.collection<any>(name);
}

/** An installation with one process so far, and the outside world that its steps act on. */
export async function startStage(options: BotOptions = {}) {
  const [target, ssm] = await Promise.all([startHttpTarget(), startFakeSsm({ instances: [{ id: HOST }] })]);
  const closers: (() => Promise<unknown>)[] = [target.close, ssm.close];
  const env = {
    RUNBOOK_HTTP_ALLOW: target.origin,
    RUNBOOK_SECRET_KEY: 'a key that the processes of one test share',
    ...options.env,
  };
  const bot = await startBot({ ...options, env });
  closers.push(bot.stop);
  let names = 0;
  const http =
    (method: string) =>
    (name: string, more = {}) => ({ name, type: 'http', method, url: `${target.origin}/${name}`, ...more });

  return {
    bot,
    api: bot.admin,
    target,
    ssm,
    /** Steps that call the path of their own name. */
    get: http('GET'),
    post: http('POST'),
    sent: (name: string) => target.requestsTo(`/${name}`).length,
    command: (name: string, more = {}) => ({
      name,
      type: 'command',
      connection: 'prod',
      instance: HOST,
      run: `echo ${name}`,
      ...more,
    }),
    commandsOf: (name: string) => ssm.commands.filter(({ lines }) => decoded(lines).includes(`echo ${name}`)),
    add: (steps: object[], more = {}) => bot.addRunbook({ name: `book-${++names}`, steps, ...more }),
    untilFirstOf: async (slug: string, expected: string | object) =>
      bot.admin.until((await ok(bot.admin.get(`runs?runbook=${slug}`))).items.at(-1), expected),

    /** Points AWS at the fake, which only one stage of a file can do at a time. */
    async connectAws(name = 'prod') {
      process.env.AWS_ENDPOINT_URL = ssm.url;
      const connection = {
        type: 'aws',
        region: 'eu-west-1',
        mode: 'allowlist',
        actions: ['ssm:SendCommand'],
      };
      await ok(bot.admin.put(`connections/${name}`, connection));
    },

    async secondBot(more: BotOptions = {}) {
      const second = await startBot({ ...options, env, mongodbUri: bot.mongodbUri, ...more });
      closers.push(second.stop);
      return second;
    },

    /** Stops the first bot and leaves the installation to a real process, until `bot.restart()`. */
    async handToProcess(timing: Partial<Timing> = {}) {
      const token = await bot.app.services.operator.token(ADMIN, 'default');
      await bot.app.stop();
      const settings = { ...env, MONGODB_URI: bot.mongodbUri, RUNBOOK_ADMINS: ADMIN };
      const child = await startBotProcess(
        { ...settings, AWS_ENDPOINT_URL_SSM: ssm.url, AWS_EC2_METADATA_DISABLED: 'true' },
        timing,
      );
      closers.push(child.kill);
      const api = apiClient(() => child.url, { authorization: `Bearer ${token}` });
      /** Starts each of these runbooks, and waits until it stands at its crash point. */
      async function strand(points: Record<string, CrashPoint>) {
        for (const [slug, point] of Object.entries(points)) {
          const { reached } = await child.holdAt(point, slug);
          // At the earliest points, the start is never answered.
          api.start(slug).catch(() => undefined);
          await reached;
        }
      }
      return { ...child, api, strand };
    },

    async close() {
      const failures: unknown[] = [];
      for (const close of closers.reverse()) await close().catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    },
  };
}

export async function setUp(options?: BotOptions) {
  const stage = await startStage(options);
  onTestFinished(stage.close);
  return stage;
}

/** A command's lines, with whatever they carry in base64. */
function decoded(lines: string[]) {
  const text = lines.join('\n');
  return text + (text.match(/[\w+/]{8,}=*/g) ?? []).map((part) => Buffer.from(part, 'base64')).join('\n');
}
