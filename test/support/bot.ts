import { pino } from 'pino';
import { expect } from 'vitest';
import { type Overrides, startApp } from '../../src/app.ts';
import type { Role } from '../../src/core/actor.ts';
import { parseDuration } from '../../src/core/duration.ts';
import { readDocument } from '../../src/definition/read.ts';
import { slugFromName } from '../../src/definition/slug.ts';
import { type Environment, readSettings } from '../../src/settings.ts';
import { apiClient, ok } from './api-client.ts';
import { testDatabaseUri } from './database.ts';

export const ADMIN = 'admin@example.com';

export interface BotOptions extends Omit<Overrides, 'clock' | 'log'> {
  env?: Environment;
  /** Left out: a new database. Two bots on one database are two processes of one installation. */
  mongodbUri?: string;
}

export type Bot = Awaited<ReturnType<typeof startBot>>;

const TIMING = { heartbeat: 250, deadAfter: 5000, sweep: 250, tail: 25, grace: 2000 };

/** The whole product, in this process. The caller stops it, and that fails if an error was logged. */
export async function startBot({ env, mongodbUri = testDatabaseUri(), ...overrides }: BotOptions = {}) {
  const errors: string[] = [];
  const log = pino({ level: 'error' }, { write: (line) => void errors.push(line) });
  let ahead = 0;
  const clock = () => Date.now() + ahead;
  const defaults = {
    MONGODB_URI: mongodbUri,
    PORT: '0',
    RUNBOOK_ADMINS: ADMIN,
    RUNBOOK_SECRET_KEY: 'a key that is used in tests alone',
  };
  const start = (changed?: Environment) =>
    startApp(readSettings({ ...defaults, ...env, ...changed }), {
      ...overrides,
      clock,
      log,
      timing: { ...TIMING, ...overrides.timing },
    });

  let app = await start();
  const client = (identity: Record<string, string>, project?: string) =>
    apiClient(() => app.url, identity, project);
  const withToken = (token: string, project?: string) =>
    client({ authorization: `Bearer ${token}` }, project);
  const as = async (email: string, project = 'default') =>
    withToken(await app.services.operator.token(email, project), project);
  const admin = await as(
    (await app.services.members.matching('default', { roles: ['admin'], members: [] }))[0]!.email,
  );

  return {
    get app() {
      return app;
    },
    get url() {
      return app.url;
    },
    mongodbUri,
    clock,
    /** What was logged at error level. A test that expects an error takes it out. */
    errors,
    admin,
    /** An API client: with these headers, with a token, or for someone who is a member already. */
    client,
    withToken,
    as,

    /** Adds a member to the default project, and gives their client. */
    async member(role: Role, email = `${role}@example.com`) {
      await ok(admin.put(`members/${email}`, { role }));
      return as(email);
    },

    /** Saves and activates a runbook, as the admin, and gives its slug. */
    async addRunbook(definition: string | object): Promise<string> {
      const { slug, name } = (
        typeof definition === 'string' ? readDocument(definition).value : definition
      ) as any;
      const saved = await ok(admin.put(`runbooks/${slug ?? slugFromName(name)}`, definition));
      await ok(admin.put(`runbooks/${saved.slug}/status`, { status: 'active' }));
      return saved.slug;
    },

    /** Moves the clock, by `90s` or `2h` say, and does what has fallen due. */
    async advance(duration: string | number) {
      ahead += parseDuration(duration)! * 1000;
      await app.runner.sweep();
      await app.triggers.sweep();
    },

    /** On the same database and, unless `PORT` is set, a new port. Clients follow it. */
    async restart(changed?: Environment) {
      await app.stop();
      app = await start(changed);
    },

    async stop() {
      await app.stop();
      expect(errors).toEqual([]);
    },
  };
}
