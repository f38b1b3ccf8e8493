/**
 * A loopback Teams, with one team, that signs real tokens and refuses what Teams refuses. It follows Microsoft's
 * documentation and has never been compared with the real service.
 *
 *   const teams = await startFakeTeams();
 *   // Start the app with new CloudAdapter(teams.authentication), teams.appId and teams.tenantId.
 *   teams.deliverTo(`${appUrl}/api/messages`);
 *   const [ops, alice] = [teams.addChannel('ops'), teams.addPerson('alice')];
 *   await alice.mention('run restart', { channel: ops });
 *   await expect.poll(() => teams.botMessages(ops)).toHaveLength(1);
 *   await alice.press(teams.botMessages(ops)[0], 'Start', { Host: 'web-1' });
 *   expect(teams.violations).toEqual([]);
 *
 * A person's action resolves once the app has answered it. Messages come back as copies. `failNext` and `calls` take
 * `send`, `update`, `delete`, `createConversation`, `member`, `members`, `pagedMembers`, `team` or `channels`.
 * botbuilder itself retries a 429, a 5xx and a lost reply, after a real wait.
 */
import { randomUUID } from 'node:crypto';
import type { Clock } from '../../../src/core/clock.ts';
import { startService } from '../slack/service.ts';
import { cardButtons, cardText, readMarkdown } from './card-reading.ts';
import { connector } from './connector.ts';
import { createInbound } from './inbound.ts';
import { addChannel, createPerson } from './person.ts';
import {
  APP_ID,
  APP_PASSWORD,
  BOT,
  type Conversation,
  createTenant,
  type Message,
  TEAM,
  type User,
} from './tenant.ts';
import { authenticationFor } from './tokens.ts';

export type { Message as TeamsMessage } from './tenant.ts';

export type FakeTeamsOptions = {
  /** Times rate limits and the call log. Tokens and answers are timed in real time. */
  clock?: Clock;
  /** On by default: a write over a limit gets 429 and is a violation. */
  rateLimits?: boolean;
  /** How long it waits for an answer. Left out, as Teams does: 5 s for a press, 15 s otherwise. */
  patienceMs?: number;
};

export const visibleText = ({ card, text = '', textFormat }: Message): string =>
  card ? cardText(card) : textFormat === 'plain' ? text : readMarkdown(text);
export const buttonLabels = ({ card = {} }: Message): string[] => cardButtons(card).map(({ title }) => title);
/** The ids of those who were notified. */
export const pings = (message: Message): string[] => message.pinged;

export async function startFakeTeams({
  clock = Date.now,
  rateLimits = true,
  patienceMs,
}: FakeTeamsOptions = {}) {
  const tenant = createTenant(clock);
  const { controls } = await startService(clock, tenant.violations, connector(tenant, rateLimits));
  tenant.url = controls.url;
  const inbound = createInbound(tenant, patienceMs);

  return {
    ...controls,
    ...inbound.controls,
    /** For the app's `CloudAdapter`: checks tokens against this fake's keys, and calls nothing else. */
    authentication: authenticationFor(controls.url),
    appId: APP_ID,
    appPassword: APP_PASSWORD,
    tenantId: tenant.id,
    serviceUrl: `${controls.url}/`,
    general: addChannel(tenant, 'General', { id: TEAM.id }),

    addChannel: (name: string, traits?: Partial<Conversation>) => addChannel(tenant, name, traits),
    addGroupChat: (members: { id: string }[]) =>
      tenant.addConversation({
        id: `19:${tenant.nextId()}@thread.v2`,
        type: 'groupChat',
        members,
        installed: true,
      }),
    /**
     * A member with the address `<name>@example.com` and the app installed. Or give `installed: false`, another
     * `tenant`, `email: null`, or `role: 'anonymous'` for someone with no identity at all.
     */
    addPerson(name: string, { installed = true, ...traits }: Partial<User> & { installed?: boolean } = {}) {
      const identity = traits.role !== 'anonymous' && {
        aadObjectId: randomUUID(),
        email: `${name}@example.com`,
        userPrincipalName: `${name}@tenant.example.com`,
      };
      const usual = {
        id: `29:${tenant.nextId()}`,
        name,
        tenant: tenant.id,
        locale: 'en-US',
        role: 'user',
      } as const;
      const user: User = { ...usual, ...identity, ...traits };
      tenant.users.push(user);
      return createPerson(tenant, inbound, user, installed);
    },

    /** Everyone's messages in a channel or chat, oldest first, without replies in threads. */
    messages: ({ id }: Conversation) => tenant.copies((each) => each.conversation === id && !each.thread),
    /** The bot's messages there, replies included. */
    botMessages: ({ id }: Conversation) =>
      tenant.copies((each) => each.conversation === id && each.from === BOT.id),
    /** The replies in the thread that this message starts or is in. */
    thread: ({ id, thread = id }: Message) => tenant.copies((each) => each.thread === thread),
    /** The message as it is now, unless it was deleted. */
    reread: ({ id }: Message) => structuredClone(tenant.messages.get(id)),
    deleteMessage: ({ id }: Message) => void tenant.messages.delete(id),
  };
}

export type FakeTeams = Awaited<ReturnType<typeof startFakeTeams>>;
