/**
 * A loopback Slack that refuses what Slack refuses. It follows Slack's documentation and has never been compared
 * with the real service.
 *
 *   const slack = await startFakeSlack({ scopes: manifest.oauth_config.scopes.bot });
 *   // Start the app with slack.apiUrl, slack.botToken, and slack.signingSecret or slack.appToken.
 *   slack.deliverTo(`${appUrl}/slack/events`); // not for Socket Mode
 *   const [ops, alice] = [slack.addChannel('ops'), slack.addPerson('alice')];
 *   await alice.command('/runbook run restart', ops);
 *   await expect.poll(() => slack.messages(ops)).toHaveLength(1);
 *   await alice.press(slack.messages(ops)[0], 'Approve');
 *   expect(slack.violations).toEqual([]);
 *
 * A person's action resolves once the app has acknowledged it, so poll for what follows. Messages and views come
 * back as copies. `failNext` and `calls` take a Web API method's name, `response_url` or `upload`.
 */
import type { Clock } from '../../../src/core/clock.ts';
import { createInbound } from './inbound.ts';
import { createPerson } from './person.ts';
import { startService } from './service.ts';
import { webApi } from './web-api.ts';
import { BOT, type Channel, createWorkspace, type Message, SECRETS, TEAM, type User } from './workspace.ts';

export { blockKitViolations } from './block-kit.ts';

export { buttonLabels, pings, visibleText } from './reading.ts';

export type FakeSlackOptions = {
  /** The bot's granted scopes; by default, all that the fake knows but `chat:write.public`. */
  scopes?: string[];
  /** Times rate limits, triggers and response URLs. Acknowledgements are timed in real time. */
  clock?: Clock;
  /** On by default: a call over a limit gets 429 and is a violation. */
  rateLimits?: boolean;
  /** How long it waits for an acknowledgement, and how long a trigger lives. Both are 3 s in Slack. */
  patienceMs?: number;
  triggerLifeMs?: number;
};

const ALL_SCOPES = [
  ...['commands', 'app_mentions:read', 'chat:write', 'files:write', 'users:read', 'users:read.email'],
  ...['channels:join', 'im:write'],
  ...['channels', 'groups', 'im'].flatMap((family) => [`${family}:read`, `${family}:history`]),
];

export async function startFakeSlack(options: FakeSlackOptions = {}) {
  const { scopes = ALL_SCOPES, clock = Date.now, rateLimits = true } = options;
  const { patienceMs = 3000, triggerLifeMs = 3000 } = options;
  const workspace = createWorkspace(clock, scopes, triggerLifeMs);
  const { server, controls } = await startService(clock, workspace.violations, webApi(workspace, rateLimits));
  workspace.url = controls.url;
  const inbound = createInbound(workspace, server, patienceMs);
  const shared = (keep: (message: Message) => boolean) =>
    structuredClone(workspace.messages.filter((message) => !message.onlyFor && keep(message)));

  return {
    ...controls,
    ...inbound.controls,
    ...SECRETS,
    apiUrl: `${controls.url}/api/`,
    teamId: TEAM,
    botUserId: BOT.userId,

    /** Public, with the bot in it, unless told otherwise. Set `archived` or `botIsMember` on it at any time. */
    addChannel: workspace.addChannel,
    /** A full member with the address `<name>@example.com`, unless told otherwise. */
    addPerson(name: string, traits: Partial<User> = {}) {
      const team = traits.stranger ? 'T0OTHER' : TEAM;
      const user = {
        id: workspace.nextId('U'),
        name,
        email: `${name}@example.com`,
        locale: 'en-US',
        team,
        ...traits,
      };
      workspace.users.set(user.id, user);
      return createPerson(workspace, inbound, user);
    },
    /** Sends any other event, such as `channel_created`. */
    emit: (event: { type: string; [field: string]: unknown }) => inbound.emit(null, event),

    /** A channel's messages, oldest first, without replies in threads. */
    messages: (channel: Channel) => shared((each) => each.channel === channel.id && !each.thread_ts),
    thread: (parent: Message) => shared((each) => each.thread_ts === parent.ts),
    /** The message as it is now, unless it was deleted. */
    reread: (message: Message) => structuredClone(workspace.find(message.channel, message.ts)),
    files: () => structuredClone([...workspace.files.values()].filter((file) => file.completed)),
    deleteMessage: workspace.remove,

    async close() {
      inbound.controls.dropSockets();
      await controls.close();
    },
  };
}

export type FakeSlack = Awaited<ReturnType<typeof startFakeSlack>>;
