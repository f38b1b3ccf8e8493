import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { slackManifest } from '../../src/chat/slack/manifest.ts';
import type { Role } from '../../src/core/actor.ts';
import { cardId } from '../../src/store/outbox.ts';
import { type HttpTarget, startHttpTarget } from '../fakes/http-target.ts';
import { type FakeSlack, startFakeSlack } from '../fakes/slack/index.ts';
import type { FakeTeams } from '../fakes/teams/index.ts';
import { ok } from '../support/api-client.ts';
import { type Bot, startBot } from '../support/bot.ts';
import { ANSWER_WITHIN_MS, PATIENCE_MS } from '../support/unhurried.ts';
import { consoleDriver } from './drivers/console.ts';
import type { Driver, Traits } from './drivers/driver.ts';
import { slackDriver } from './drivers/slack.ts';
import { teamsDriver } from './drivers/teams.ts';
import { find, type Person, personWith, type Wanted } from './person.ts';

type Way = 'slack-http' | 'slack-socket' | 'teams' | 'console';

const CAST = {
  alice: { role: 'editor' },
  bob: { role: 'editor' },
  carol: { role: 'admin' },
  wendy: { role: 'worker' },
  victor: { role: 'viewer' },
  jun: { role: 'editor', locale: 'ja' },
  sam: { outsider: 'stranger' },
  gus: { role: 'editor', outsider: 'guest' },
} satisfies Record<string, Traits & { role?: Role }>;

const FAST = { poll: 50, cardInterval: 20, backoff: 20 };

export type Room = Awaited<ReturnType<typeof roomOf>>;
export type Followed = Awaited<ReturnType<Room['follow']>>;

/** The room of the first surface is the stage's own. All of it is there once the tests begin. */
export interface Stage extends Room {
  bot: Bot;
  target: HttpTarget;
  slack: FakeSlack;
  /** Only if it is among the surfaces. */
  teams: FakeTeams;
  rooms: Room[];
  /** Saves an active runbook under a slug of its own. An `http` step without a url posts to `/<slug>/<name>`. */
  runbook(steps: object[], more?: object): Promise<Runbook>;
  restart(): Promise<void>;
}

interface Runbook {
  slug: string;
  name: string;
  /** The target's path for a step. */
  path(step: string): string;
  /** The bodies that a step has sent. */
  sent(step: string): string[];
}

/** One bot for the file, on these surfaces. A test fails on anything that a service would refuse, or a logged error. */
export function useStage(ways: Way[], { locale = 'en', rateLimits = false } = {}): Stage {
  const stage = {} as Stage;
  let serial = 0;

  beforeAll(async () => {
    const { scopes } = (slackManifest({ socketMode: true }) as any).oauth_config;
    const target = await startHttpTarget();
    const limits = { rateLimits, patienceMs: PATIENCE_MS };
    const slack = await startFakeSlack({ ...limits, scopes: scopes.bot, triggerLifeMs: PATIENCE_MS });
    // It brings botbuilder, which takes seconds to load.
    const teams = ways.includes('teams')
      ? await (await import('../fakes/teams/index.ts')).startFakeTeams(limits)
      : undefined;
    const bot = await startBot({
      env: {
        RUNBOOK_HTTP_ALLOW: target.origin,
        RUNBOOK_LOCALE: locale,
        ...Object.assign({}, ...ways.map((way) => settingsOf(way, slack, teams))),
      },
      teamsAuthentication: teams?.authentication,
      answerWithinMs: ANSWER_WITHIN_MS,
      deliveryTiming: { ...FAST, rateScale: rateLimits ? 1 : 0 },
    });
    const connect = () => {
      if (ways.includes('slack-http')) slack.deliverTo(`${bot.url}/slack/events`);
      teams?.deliverTo(`${bot.url}/api/messages`);
    };
    connect();
    for (const [name, traits] of Object.entries(CAST))
      if ('role' in traits) await bot.member(traits.role, `${name}@example.com`);

    const rooms: Room[] = [];
    for (const way of ways) {
      const driver =
        way === 'console'
          ? await consoleDriver(bot)
          : way === 'teams'
            ? teamsDriver(teams!)
            : slackDriver(slack);
      rooms.push(await roomOf(bot, driver));
    }
    Object.assign(stage, rooms[0], { bot, target, slack, teams, rooms });
    stage.restart = () => bot.restart().then(connect);
  });

  stage.runbook = async (steps, more) => {
    const { bot, target } = stage;
    const slug = `web-${++serial}`;
    const path = (step: string) => `/${slug}/${step}`;
    const written = { name: 'Restart the web tier', slug, steps, ...more };
    const definition = JSON.parse(JSON.stringify(written), (_, value) =>
      value?.type === 'http' ? { method: 'POST', url: target.origin + path(value.name), ...value } : value,
    );
    await bot.addRunbook(definition);
    return {
      slug,
      name: written.name,
      path,
      sent: (step) => target.requestsTo(path(step)).map(({ body }) => body),
    };
  };

  const faults = () => [
    ...stage.rooms.flatMap(({ driver }) => driver.violations()),
    ...stage.bot.errors.splice(0),
  ];
  afterEach(() => expect(faults()).toEqual([]));
  afterAll(async () => {
    await stage.bot.stop();
    await Promise.all([stage.slack.close(), stage.teams?.close(), stage.target.close()]);
    expect(faults()).toEqual([]);
  });
  return stage;
}

function settingsOf(way: Way, slack: FakeSlack, teams?: FakeTeams) {
  const workspace = { SLACK_BOT_TOKEN: slack.botToken, SLACK_API_URL: slack.apiUrl };
  return {
    'slack-http': { ...workspace, SLACK_SIGNING_SECRET: slack.signingSecret },
    'slack-socket': { ...workspace, SLACK_APP_TOKEN: slack.appToken },
    teams: teams && {
      TEAMS_APP_ID: teams.appId,
      TEAMS_APP_PASSWORD: teams.appPassword,
      TEAMS_TENANT_ID: teams.tenantId,
    },
    console: {},
  }[way];
}

/** A surface's channel, and everyone in it. */
async function roomOf(bot: Bot, driver: Driver) {
  const people = {} as Record<keyof typeof CAST, Person>;
  for (const [name, traits] of Object.entries(CAST))
    people[name as keyof typeof CAST] = personWith(await driver.person(name, traits as Traits));

  const runsOf = async ({ slug }: Runbook): Promise<any[]> =>
    (await ok(bot.admin.get(`runs?runbook=${slug}`))).items;

  /** The `nth` run of a runbook, once it has started. */
  async function follow(runbook: Runbook, nth = 1) {
    const { id, number } = await vi.waitUntil(async () => (await runsOf(runbook)).at(-nth), {
      timeout: 20_000,
      interval: 10,
    });
    const title = new RegExp(`^.* · #${number}\n`);
    async function card(...wanted: Wanted[]) {
      const found = await find(driver.channel, [title, ...wanted]);
      // No person could reply in the instant before the bot has noted where its own card is.
      const outbox = bot.app.database.connection.collection<any>('outbox');
      const unnoted = { _id: cardId(id), posted: { $exists: false } };
      await expect.poll(() => outbox.countDocuments(unnoted)).toBe(0);
      return found;
    }
    const replies = async () => driver.thread(await card());
    return {
      id: id as string,
      number: number as number,
      /** Is in any message about this run. */
      tag: new RegExp(`#${number}\\b`),
      card,
      cards: async () => (await driver.channel()).filter(({ text }) => title.test(text)),
      replies,
      async thread(...wanted: Wanted[]) {
        const first = await card();
        return find(() => driver.thread(first), wanted);
      },
    };
  }

  /** Alice, unless it is someone else, starts it live. */
  async function start(runbook: Runbook, inputs = '', by = people.alice) {
    const earlier = await runsOf(runbook);
    await by.types(`run ${runbook.slug} ${inputs} --live`);
    return follow(runbook, earlier.length + 1);
  }

  return { ...people, driver, runsOf, follow, start };
}
