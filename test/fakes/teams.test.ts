import { once } from 'node:events';
import { CardFactory, CloudAdapter, MessageFactory, TeamsInfo, TurnContext } from 'botbuilder';
import express from 'express';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PATIENCE_MS } from '../support/unhurried.ts';
import { buttonLabels, type FakeTeamsOptions, pings, startFakeTeams, visibleText } from './teams/index.ts';

const cardOf = (body: object[], actions: object[] = []) => ({
  type: 'AdaptiveCard',
  version: '1.5',
  body,
  actions,
});
const saying = (text: string) => cardOf([{ type: 'TextBlock', text }]);
const attach = (card: object) => MessageFactory.attachment(CardFactory.adaptiveCard(card));
const form = cardOf(
  [{ type: 'Input.Number', id: 'count', label: 'Count', isRequired: true, errorMessage: 'Give one.' }],
  [{ type: 'Action.Execute', title: 'Start', verb: 'start', data: { run: 7 } }],
);

async function setUp(bot: (context: TurnContext) => Promise<unknown>, options?: FakeTeamsOptions) {
  const teams = await startFakeTeams({ patienceMs: PATIENCE_MS, ...options });
  const adapter = new CloudAdapter(teams.authentication);
  const server = express()
    .post('/', express.json(), (request, response) =>
      adapter.process(request, response, async (context) => void (await bot(context))),
    )
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  teams.deliverTo(`http://127.0.0.1:${(server.address() as any).port}/`);
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await teams.close();
  });
  return { teams, ops: teams.addChannel('ops'), alice: teams.addPerson('alice') };
}

/** Runs `act` in a turn of the bot's, and gives back its result or its error. */
async function withTurns(options?: FakeTeamsOptions) {
  let turn: (context: TurnContext) => Promise<unknown>;
  const world = await setUp((context) => turn(context), options);
  async function inTurn(act: (context: TurnContext, conversations: any) => Promise<unknown>): Promise<any> {
    let outcome: unknown;
    turn = async (context) => {
      const { conversations } = context.turnState.get(context.adapter.ConnectorClientKey);
      outcome = await act(context, conversations).catch((error) => error);
    };
    await world.alice.mention('go', { channel: world.ops });
    return outcome;
  }
  return { ...world, inTurn };
}

describe('the fake Teams with botbuilder', () => {
  it('carries a mention, a form and its press', async () => {
    const heard: unknown[] = [];
    const { teams, ops, alice } = await setUp(async (context) => {
      const { activity } = context;
      heard.push(activity.value?.action.data ?? TurnContext.removeRecipientMention(activity));
      if (activity.type === 'message') return context.sendActivity(attach(form));
      await context.updateActivity({ ...attach(saying('Started')), id: activity.replyToId });
      const body = { statusCode: 200, type: CardFactory.contentTypes.adaptiveCard, value: saying('Yours') };
      return context.sendActivity({ type: 'invokeResponse', value: { status: 200, body } });
    });
    await alice.say('not for the bot', { channel: ops });
    await alice.mention('run x', { channel: ops });
    const card = teams.thread(teams.messages(ops)[1]!)[0]!;
    expect(buttonLabels(card)).toEqual(['Start']);
    await expect(alice.press(card, 'Start')).rejects.toThrow('Count');
    await alice.press(card, 'Start', { Count: 3 });
    expect(heard).toEqual(['run x', { run: 7, count: '3' }]);
    expect([teams.reread(card)!, alice.sees(card)].map(visibleText)).toEqual(['Started', 'Yours']);
    expect(teams.violations).toEqual([]);
  });

  it.each(['missing', 'expired', 'bad-signature', 'wrong-audience', 'wrong-service-url'] as const)(
    'sends a %s token that never reaches the bot',
    async (forgery) => {
      let turns = 0;
      const { alice } = await setUp(async () => turns++);
      expect((await alice.dm('help', { forgery }))!.status).toBeGreaterThan(400);
      expect(turns).toBe(0);
    },
  );

  it('announces an installation and a new channel', async () => {
    const heard: string[] = [];
    const { alice } = await setUp(async ({ activity }) =>
      heard.push(activity.channelData.eventType ?? activity.type),
    );
    await alice.install();
    await alice.createChannel('incident');
    expect(heard).toEqual(['installationUpdate', 'conversationUpdate', 'channelCreated']);
  });

  it('lists members and channels', async () => {
    const { alice, inTurn } = await withTurns();
    expect(await inTurn((context) => TeamsInfo.getMember(context, alice.id))).toMatchObject({
      email: alice.email,
    });
    expect((await inTurn((context) => TeamsInfo.getPagedMembers(context))).members).toHaveLength(1);
    expect(await inTurn((context) => TeamsInfo.getTeamChannels(context))).toHaveLength(2);
  });

  it('opens threads and personal chats, where the app is installed and not blocked', async () => {
    const { teams, ops, alice, inTurn } = await withTurns();
    const entities = [{ type: 'mention', text: alice.tag, mentioned: { id: alice.id, name: 'alice' } }];
    const activity = { type: 'message', text: `Hello ${alice.tag}`, entities };
    const create = (to: object) =>
      inTurn((_, api) => api.createConversation({ activity, tenantId: teams.tenantId, ...to }));
    await create({ isGroup: true, channelData: { channel: { id: ops.id } } });
    await create({ members: [{ id: alice.aadObjectId }] });
    expect([...teams.botMessages(ops), ...alice.dms()].map(pings)).toEqual([[alice.id], [alice.id]]);
    const bob = teams.addPerson('bob', { installed: false });
    expect(await create({ members: [{ id: bob.id }] })).toMatchObject({ statusCode: 403 });
    alice.chat.blocked = true;
    expect(await create({ members: [{ id: alice.id }] })).toMatchObject({ code: 'MessageWritesBlocked' });
    expect(teams.violations).toEqual([]);
  });

  it('answers 404 for a deleted message, and counts an oversized one as a violation', async () => {
    const { teams, ops, inTurn } = await withTurns();
    const { id } = await inTurn((context) => context.sendActivity('x'));
    teams.deleteMessage(teams.botMessages(ops)[0]!);
    const update = await inTurn((context) => context.updateActivity({ id, type: 'message', text: 'y' }));
    expect([update.statusCode, teams.violations]).toEqual([404, []]);
    expect(await inTurn((context) => context.sendActivity('x'.repeat(50_001)))).toMatchObject({
      statusCode: 413,
    });
    expect(teams.violations).toHaveLength(1);
  });

  it('throttles the eighth write in a second', async () => {
    // The clock moves once the 429 is out, so that botbuilder's own retry gets through.
    let isThrottled = () => false;
    const { teams, inTurn } = await withTurns({ clock: () => (isThrottled() ? 9000 : 0) });
    isThrottled = () => teams.violations.length > 0;
    for (let sent = 0; sent < 8; sent++) await inTurn((context) => context.sendActivity('x'));
    expect(teams.calls('send').map(({ status }) => status)).toEqual([...Array(7).fill(200), 429, 200]);
  });
});
