import { expect, test } from 'vitest';
import { createTeams } from '../../../src/chat/teams/index.ts';
import { pings, visibleText } from '../../fakes/teams/index.ts';
import { card, startWorld } from './world.ts';

async function inTeam() {
  const world = await startWorld();
  await world.settled(world.alice.mention('hi', { channel: world.teams.general }));
  return world;
}

test('a run is a new thread that updates in place, also after a restart', async () => {
  const { teams, ops, transport, options } = await inTeam();
  const root = await transport.post({ channel: '#OPS' }, card('Running'), 'a');
  const restarted = createTeams(options).transport;
  const reply = await restarted.post({ under: root }, card('Approve?'), 'b');
  await restarted.post({ under: reply }, card('Failed'), 'c');
  await restarted.update(root, card('Done'));
  await restarted.update(reply, card('Approved'));
  const [first] = teams.messages(ops);
  expect([first!, ...teams.thread(first!)].map(visibleText)).toEqual(['Done', 'Approved', 'Failed']);
  expect(first!.summary).toBe('Done');
  expect(transport.linkTo!(reply)).toContain(
    `/${reply.id}?tenantId=${teams.tenantId}&parentMessageId=${root.id}`,
  );
  await transport.remove!(reply);
  expect(teams.thread(first!).map(visibleText)).toEqual(['Failed']);
});

test('a chat is flat', async () => {
  const { teams, alice, transport, settled } = await startWorld();
  const group = teams.addGroupChat([alice]);
  await settled(alice.mention('hi', { channel: group }));
  const root = await transport.post({ channel: group.id }, card('Running'), 'a');
  await transport.post({ under: root, broadcast: true }, card('Note'), 'b');
  await transport.update(root, card('Done'));
  expect(teams.botMessages(group).map(visibleText)).toEqual(['Done', 'Note']);
});

test('a broadcast shows in the thread and the channel, once each though half of it failed', async () => {
  const { teams, ops, transport } = await inTeam();
  const to = { under: await transport.post({ channel: ops.id }, card('Running'), 'a'), broadcast: true };
  teams.failNext('createConversation', 503);
  await expect(transport.post(to, card('Note'), 'b')).rejects.toMatchObject({ fault: 'unavailable' });
  await transport.post(to, card('Note'), 'b');
  expect(teams.botMessages(ops).map(({ thread }) => thread)).toEqual([undefined, to.under.id, undefined]);
});

test('someone who never wrote is found on any page of the roster; guests and outsiders are not', async () => {
  const { teams, transport } = await inTeam();
  for (let each = 0; each < 500; each++) teams.addPerson(`p${each}`);
  const bob = teams.addPerson('bob');
  teams.addPerson('guest', { role: 'guest' });
  teams.addPerson('outsider', { tenant: 'another' });
  teams.addPerson('absent', { installed: false });
  await transport.update(
    await transport.post({ person: bob.email! }, card('Approve?'), 'a'),
    card('Approved'),
  );
  expect(bob.dms().map(visibleText)).toEqual(['Approved']);
  for (const name of ['guest', 'outsider', 'absent', 'nobody']) {
    await expect(transport.post({ person: `${name}@example.com` }, card('x'), name)).rejects.toMatchObject({
      fault: 'unreachable',
    });
  }
  expect(teams.calls('pagedMembers')).toHaveLength(2);
});

test('an address that an account has given up no longer reaches it', async () => {
  const {
    options: { directory },
  } = await startWorld();
  const account = { id: '29:1', name: 'Kei', serviceUrl: 'url' };
  await directory.savePeople([{ ...account, email: 'old@example.com' }]);
  await directory.savePeople([{ ...account, email: 'new@example.com' }]);
  expect(await directory.people(['old@example.com', 'new@example.com'])).toEqual([
    { ...account, email: 'new@example.com' },
  ]);
});

test('only a ping notifies', async () => {
  const { teams, ops, alice, transport } = await inTeam();
  const bob = teams.addPerson('bob');
  const spans = [{ person: alice.email! }, ' asks ', { person: bob.email!, ping: true }];
  await transport.post({ channel: ops.id }, card('x', { type: 'text', spans }), 'a');
  expect(teams.botMessages(ops).map(pings)).toEqual([[bob.id]]);
});

test.each([
  [429, { fault: 'rate_limited', retryAfterMs: 7000 }],
  [400, { fault: 'rejected' }],
  [403, { fault: 'unreachable' }],
  [412, { fault: 'unavailable' }],
  [413, { fault: 'rejected' }],
  [502, { fault: 'unavailable' }],
  ['lose-reply', { fault: 'unavailable' }],
] as const)('a post that meets %s is reported and not repeated', async (fault, expected) => {
  const { teams, ops, transport } = await inTeam();
  teams.failNext('createConversation', fault, { retryAfter: 7 });
  await expect(transport.post({ channel: ops.id }, card('x'), 'a')).rejects.toMatchObject(expected);
  expect(teams.calls('createConversation')).toHaveLength(1);
});

test('a deleted message is gone', async () => {
  const { teams, ops, transport } = await inTeam();
  const root = await transport.post({ channel: ops.id }, card('x'), 'a');
  teams.deleteMessage(teams.botMessages(ops)[0]!);
  await expect(transport.update(root, card('y'))).rejects.toMatchObject({ fault: 'gone' });
  await expect(transport.post({ under: root }, card('y'), 'b')).rejects.toMatchObject({ fault: 'gone' });
});

test('a channel that is unknown, ambiguous or in a team that removed the app is unreachable', async () => {
  const { teams, alice, transport, settled } = await inTeam();
  const faultOf = (channel) => transport.post({ channel }, card('x'), channel).catch(({ fault }) => fault);
  teams.addChannel('db');
  teams.addChannel('DB');
  expect([await faultOf('#nowhere'), await faultOf('#db')]).toEqual(['unreachable', 'unreachable']);
  expect(await faultOf('#general')).toMatchObject({ channel: teams.general.id });
  await settled(alice.uninstall(teams.general));
  expect(await faultOf('#ops')).toBe('unreachable');
});

test("a channel's name, its id and its threads share one rate, and all share the tenant's", async () => {
  const { teams, ops, transport } = await inTeam();
  const root = await transport.post({ channel: '#ops' }, card('x'), 'a');
  const rules = transport.rates({ update: root });
  for (const post of [{ channel: '#ops' }, { channel: ops.id }, { under: root }])
    expect(transport.rates({ post })).toEqual(rules);
  const elsewhere = transport.rates({ post: { channel: teams.general.id } }).map(({ key }) => key);
  expect(rules.map(({ key }) => key).filter((key) => elsewhere.includes(key))).toEqual(['tenant']);
});
