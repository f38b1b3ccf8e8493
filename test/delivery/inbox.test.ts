import { expect, test } from 'vitest';
import { ANN, BO, broken, CHIE, createStage, gate, newsOf, say } from './stage.ts';

const HOUR = 3_600_000;
const BY_TRIGGER = { startedBy: { kind: 'trigger', id: 'nightly' } };
const kindsOf = (items) => items.map(({ kind, words }) => `${kind}: ${words.en.summary.split(' · ')[0]}`);

async function publishing() {
  const stage = await createStage();
  stage.publish();
  return stage;
}

test('what is addressed to a person is in their inbox once, however often it is followed', async () => {
  const { start, shown, act, inboxOf, updates, delivery, slack } = await publishing();
  const id = await start({ steps: [say('hello', { to: { members: [BO] } }), gate(), broken()] });
  await shown(id, 'awaiting_approval');
  await act(id, 'approve');
  await shown(id, 'paused');
  await Promise.all([...updates, ...updates].map(delivery.follower));

  expect(kindsOf(await inboxOf(BO))).toEqual(['approval: Approval needed: gate', 'notify: hello']);
  expect(kindsOf(await inboxOf(ANN))).toEqual(['failure: Paused at broken']);
  expect(slack.in(`@${ANN}`)).toEqual([]);
});

test('the admins hear of a triggered run that pauses where nobody sees it', async () => {
  const { start, shown, inboxOf } = await publishing();
  await shown(await start({ steps: [broken()] }, { ...BY_TRIGGER, channel: undefined }), 'paused');
  expect(kindsOf(await inboxOf(CHIE))).toEqual(['failure: Paused at broken']);
});

test.each([
  ['a question that names nobody', { name: 'why', type: 'ask', message: 'Why?' }, 'awaiting_input'],
  ['a failure', broken(), 'paused'],
])('the admins are told of %s in a triggered run, whose thread notifies nobody', async (_, step, status) => {
  const { start, shown, inboxOf, slack } = await publishing();
  await shown(await start({ steps: [step] }, BY_TRIGGER), status);
  expect(slack.in(`@${CHIE}`)).toHaveLength(1);
  expect(await inboxOf(CHIE)).toHaveLength(1);
});

test.each([
  ['its starter', {}, ANN],
  ['the admins', BY_TRIGGER, CHIE],
])('without a thread, a channel that no service has is reported once to %s', async (_, header, person) => {
  const { start, shown, inboxOf, slack, teams } = await publishing();
  slack.closed.add('#typo');
  teams.closed.add('#typo').add('#db');
  const steps = [say('hello', { to: { channels: ['#typo', '#db'] } })];
  await shown(await start({ steps }, { ...header, channel: undefined }), 'completed');
  expect(kindsOf(await inboxOf(person))).toEqual([expect.stringContaining('#typo was not delivered')]);
  expect(newsOf(slack.in(`@${person}`))).toEqual([expect.stringContaining('#typo')]);
});

test("the admins hear that a triggered run's own channel is closed", async () => {
  const { start, shown, inboxOf, slack } = await publishing();
  slack.closed.add('ops');
  await shown(await start({ steps: [say('one'), say('two')] }, BY_TRIGGER), 'completed');
  expect(kindsOf(await inboxOf(CHIE))).toEqual([expect.stringContaining('ops was not delivered')]);
});

test("a schedule's closed channel is reported once an hour, however often it ticks", async () => {
  const stage = await publishing();
  const { start, shown, inboxOf, slack } = stage;
  const tick = async () => shown(await start({ steps: [say('one')] }, BY_TRIGGER), 'completed');
  slack.closed.add('ops');
  stage.ahead = HOUR - (Date.now() % HOUR);
  await tick();
  await tick();
  expect(slack.in(`@${CHIE}`)).toHaveLength(1);
  expect(await inboxOf(CHIE)).toHaveLength(1);
  stage.ahead += HOUR;
  await tick();
  expect(slack.in(`@${CHIE}`)).toHaveLength(2);
});

test("a run whose channel is a name has its thread found by the channel's id", async () => {
  const { start, shown, slack, delivery, act } = await createStage();
  const post = (to, card, key) => slack.transport.post(to.channel ? { channel: 'C1' } : to, card, key);
  delivery.start([{ ...slack.transport, post }]);
  const id = await start({ steps: [gate()] }, { channel: { service: 'slack', id: '#ops' } });
  await shown(id, 'awaiting_approval');
  await act(id, 'approve');
  await shown(id, 'completed');
  expect(newsOf(slack.in('C1'))).toEqual(['Completed', 'No longer waiting: gate', 'Completed']);
  expect(await delivery.runOfThread({ service: 'slack', id: 'C1' }, slack.in('C1')[0].id)).toBe(id);
});

test('what is owed to a service that nobody publishes to lapses, and what was sent does not', async () => {
  const { start, reached, shown, outbox, publish } = await createStage();
  const id = await start({ steps: [gate()] });
  await reached(id, 'awaiting_approval');
  const lapsing = () => outbox.countDocuments({ lapsesAt: { $gt: new Date() } });
  expect(await lapsing()).toBe(2);
  expect(await outbox.indexes()).toContainEqual(
    expect.objectContaining({ key: { lapsesAt: 1 }, expireAfterSeconds: 0 }),
  );
  publish();
  await shown(id, 'awaiting_approval');
  expect(await lapsing()).toBe(0);
});

test('a run with no channel that merely completes costs no query', async () => {
  const { start, reached, updates, newDelivery, database } = await createStage();
  await reached(await start({ steps: [say('one')] }, { channel: undefined }), 'completed');
  // Any query would now fail.
  const { follower } = newDelivery({}, { ...database, connection: unusable(database.connection) });
  await expect(Promise.all(updates.map(follower))).resolves.toHaveLength(updates.length);
});

function unusable({ name }) {
  return { name, getClient: () => ({ db: () => ({ collection: () => ({}) }) }) };
}
