import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { timed, until } from '../measure.ts';
import { createClient } from './client.ts';
import { type Mongod, startMongod } from './mongod.ts';
import { freePort, startProgram } from './program.ts';
import { CLI, type Rig } from './rig.ts';
import type { Target } from './target.ts';

const ADMIN = 'admin@example.com';
export const APPROVAL = {
  name: 'confirm',
  type: 'approval',
  approvers: { roles: ['admin'] },
  allow_self: true,
};
/** As test/support/offline.ts has set them. */
const OFFLINE = [
  'AWS_EC2_METADATA_DISABLED',
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_ENDPOINT_URL',
];

export type Bot = Awaited<ReturnType<typeof startBot>>;

export interface BotOptions {
  env?: Record<string, string>;
  mongod?: Mongod;
  /** Node's arguments, in place of `dist/cli.js serve`. */
  main?: string[];
}

/** The built product, as it is installed: default timings, durable writes, rights and audit. */
export async function startBot(rig: Rig, target: Target, options: BotOptions = {}) {
  const { mongod = await startMongod(rig), main = [CLI, 'serve'] } = options;
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // None of the caller's settings: not the environment's and, in an empty folder, no `.env`.
  const place = {
    cwd: rig.folder(),
    env: {
      ...Object.fromEntries(OFFLINE.map((name) => [name, process.env[name]])),
      MONGODB_URI: mongod.uri,
      PORT: String(port),
      RUNBOOK_ADMINS: ADMIN,
      RUNBOOK_SECRET_KEY: 'a key that is used in benchmarks alone',
      RUNBOOK_HTTP_ALLOW: target.origin,
      ...options.env,
    },
  };
  const cli = async (...words: string[]) =>
    (await promisify(execFile)(process.execPath, [CLI, ...words], place)).stdout;
  const profiling = rig.profileFolder ? ['--cpu-prof', `--cpu-prof-dir=${rig.profileFolder}`] : [];
  const stranger = createClient(rig, url);
  const launch = () => startProgram(rig, [process.execPath, ...profiling, ...main], place);
  const ready = () => program.ready(() => stranger.get('/readyz'));

  let program = launch();
  await ready();
  const authorization = `Bearer ${(await cli('token', ADMIN)).trim()}`;
  const api = createClient(rig, url, '/api/v1/projects/default', { authorization });
  const hasAny = async (status: string) => (await api.get(`runs?status=${status}&limit=1`)).items.length > 0;
  const start = (slug: string) => api.post(`runbooks/${slug}/runs`, { mode: 'live' });
  /** A run's row changes last of all, so its entries, its audit rows and its figures are stored by then. */
  const settled = () => until('the runs to settle', async () => !(await hasAny('running')));

  return {
    url,
    api,
    mongod,
    hasAny,
    cpuMs: () => program.cpuMs(),
    residentMegabytes: () => program.residentMegabytes(),
    signInLink: async () => /http\S+/.exec(await cli('login', ADMIN))![0],
    start,
    settled,

    async addRunbook(slug: string, steps: object[], more: object = {}) {
      await api.put(`runbooks/${slug}`, { name: slug, steps, ...more });
      await api.put(`runbooks/${slug}/status`, { status: 'active' });
    },

    /** From the start of a run that sends this many requests to its last write. */
    timeRun: (slug: string, requests: number) =>
      timed(() => target.timeTo(requests, () => start(slug)).then(settled)),

    /** Gives the time from starting the new process to its saying that it is ready. */
    async restart() {
      await program.stop();
      return timed(() => {
        program = launch();
        return ready();
      });
    },
  };
}
