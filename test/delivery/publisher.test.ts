import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { inTurn, jobsOf } from '../../src/delivery/jobs.ts';
import { type Transport, TransportError } from '../../src/delivery/transport.ts';
import { openTestDatabase } from '../support/database.ts';
import { labelsOf, textOf } from '../views/reading.ts';
import { ANN, BO, createStage, gate, newsOf, PATIENTLY, say } from './stage.ts';

const inChannel = (id: string) => ({ channel: { service: 'slack', id } });
const JOURNEY = { steps: [say('one'), gate(), say('two')] };
const WHOLE = ['Completed', 'one', 'No longer waiting: gate', 'two', 'Completed'];

function latch() {
  let open = () => undefined;
  const opened = new Promise<void>((resolve) => {
    open = () => void resolve();
  });
  return { open, opened };
}

test('a long backlog is posted whole, and nothing in it twice', async () => {
  const { slack, start, reached, settled, publish } = await createStage();
  const ids = await Promise.all(Array.from({ length: 150 }, () => start({ steps: [say('news')] })));
  await Promise.all(ids.map((id) => reached(id, 'completed')));
  publish();
  await settled();
  const cards = slack.in('ops').filter(({ thread }) => !thread);
  const threads = cards.map(({ id }) => newsOf(slack.messages.filter(({ thread }) => thread === id)));
  expect(threads).toEqual(ids.map(() => ['news', 'Completed']));
});

describe('faults', () => {
  test('a deleted card is posted again, and its thread carries on under it', async () => {
    const { slack, start, shown, act, publish, delivery } = await createStage();
    publish();
    const id = await start(JOURNEY);
    await shown(id, 'awaiting_approval');
    const [deleted] = slack.in('ops');
    slack.remove(deleted.id);
    await act(id, 'approve');
    await shown(id, 'completed');

    const cards = slack.in('ops').filter(({ thread }) => !thread);
    expect(newsOf(cards)).toEqual(['Completed']);
    expect(newsOf(slack.messages.filter(({ thread }) => thread === cards[0].id))).toEqual([
      'two',
      'Completed',
    ]);
    expect(await delivery.runOfThread({ service: 'slack', id: 'ops' }, deleted.id)).toBe(id);
  });

  test('a card that is refused comes in a short form with its buttons', async () => {
    const { slack, start, shown, publish } = await createStage();
    slack.script = ({ card }) => card.blocks.length > 2 && Promise.reject(new TransportError('rejected'));
    publish();
    await shown(await start({ steps: [gate()] }), 'awaiting_approval');
    expect(slack.in('ops').map(({ card }) => [textOf(card), labelsOf(card)[0]])).toEqual([
      ['Awaiting approval · main #1', 'Approve'],
      ['Approval needed: gate · main #1', 'Approve'],
    ]);
  });

  test('a run whose channel is closed goes to its starter, and says why', async () => {
    const { slack, start, shown, publish } = await createStage();
    slack.closed.add('ops');
    publish();
    await shown(await start({ steps: [say('one')] }), 'completed');
    expect(newsOf(slack.in(`@${ANN}`))).toEqual(['Completed', 'one', 'Completed']);
    expect(textOf(slack.messages[0].card)).toContain("can't post in the channel");
  });

  test('without history, a lost reply doubles the post rather than losing it', async () => {
    const { slack, start, shown, delivery } = await createStage();
    slack.script = () => slack.calls.length === 2 && 'lost';
    delivery.start([{ ...slack.transport, find: undefined }]);
    await shown(await start({ steps: [say('one')] }), 'completed');
    expect(newsOf(slack.messages)).toEqual(['Completed', 'one', 'one', 'Completed']);
  });

  test('a channel that hangs and one that fails hold up no other', async () => {
    const { slack, start, publish } = await createStage();
    const { open, opened } = latch();
    slack.script = ({ channel }) =>
      channel === 'slow' ? opened : channel === 'down' && Promise.reject(new Error('502'));
    publish();
    for (const channel of ['slow', 'down', 'ops']) await start({ steps: [say('one')] }, inChannel(channel));
    await expect.poll(() => newsOf(slack.messages), PATIENTLY).toEqual(['Completed', 'one', 'Completed']);
    open();
  });

  test('nothing is lost or doubled through any mix of 429s, outages, lost replies and restarts', async () => {
    const { slack, start, shown, reached, act, newDelivery } = await createStage();
    let publisher = newDelivery();
    publisher.start([slack.transport]);
    const faults = {
      none: () => undefined,
      lost: () => 'lost',
      outage: () => Promise.reject(new TransportError('unavailable')),
      throttled: () => Promise.reject(new TransportError('rate_limited', { retryAfterMs: 5 })),
    };
    const scripts = fc.array(fc.constantFrom(...Object.keys(faults)), { minLength: 8, maxLength: 20 });
    const survives = fc.asyncProperty(scripts, fc.boolean(), async (script, restarts) => {
      const left = [...script];
      slack.messages = [];
      slack.script = () => faults[left.shift() ?? 'none']();
      const ids = await Promise.all(['a', 'b'].map((channel) => start(JOURNEY, inChannel(channel))));
      await expect.poll(() => slack.in(`@${BO}`).length, PATIENTLY).toBe(2);
      if (restarts) {
        await publisher.stop();
        publisher = newDelivery();
        publisher.start([slack.transport]);
      }
      for (const id of ids) await act(id, 'approve');
      await reached(ids[0], 'completed');
      await shown(ids[1], 'completed');
      expect(['a', 'b'].map((channel) => newsOf(slack.in(channel)))).toEqual([WHOLE, WHOLE]);
      expect(slack.in(`@${BO}`).map(({ card }) => labelsOf(card))).toEqual([[], []]);
    });
    await fc.assert(survives, { seed: 7, numRuns: 8 });
  }, 60_000);
});

describe('rates', () => {
  test('what needs a person goes first, behind only its own thread', async () => {
    const onePost = () => [{ key: 'all', limit: 1, windowMs: 600_000 }];
    const { slack, start, reached, publish, outbox } = await createStage(onePost);
    const routine = await start({ steps: [say('routine')] });
    await reached(routine, 'completed');
    const id = await start({ steps: [say('one'), gate()] });
    await reached(id, 'awaiting_approval');

    // Worked out turn by turn: a live publisher gives a free slot to others while it reads what comes next.
    const owed = await outbox.find({ service: 'slack', 'to.kind': { $ne: 'person' } }).toArray();
    const turns = Array.from({ length: 4 }, () => {
      const { message } = inTurn(jobsOf(owed, [], false), new Set())[0]!;
      Object.assign(message, { owedAt: undefined, posted: { channel: 'ops' } });
      return [message.thread, message.subject.kind];
    });
    expect(turns).toEqual([
      [id, 'card'],
      [id, 'change'],
      [id, 'wait'],
      [routine, 'card'],
    ]);

    publish();
    await expect.poll(() => newsOf(slack.messages), PATIENTLY).toEqual(['Awaiting approval']);
  });

  test.each([
    ['a spent budget', (() => [{ key: 'ops', limit: 1, windowMs: 600_000 }]) as Transport['rates'], false],
    ['Retry-After', (() => [{ key: 'ops', limit: 100, windowMs: 1 }]) as Transport['rates'], true],
  ])('%s outlasts a restart', async (_, rules, throttles) => {
    const rates = (call) => (JSON.stringify(call).includes('"ops"') ? rules(call) : []);
    const { slack, start, reached, publish, delivery, newDelivery } = await createStage(rates);
    const throttled = new TransportError('rate_limited', { retryAfterMs: 600_000 });
    slack.script = ({ channel }) => throttles && channel === 'ops' && Promise.reject(throttled);
    publish();
    await reached(await start({ steps: [say('one')] }), 'completed');
    await expect.poll(() => slack.calls.length, PATIENTLY).toBe(1);
    await delivery.stop();

    newDelivery().start([slack.transport]);
    await start({ steps: [say('one')] }, inChannel('other'));
    await expect.poll(() => slack.in('other').length, PATIENTLY).toBe(3);
    expect(slack.calls.filter(({ channel }) => channel === 'ops')).toHaveLength(1);
  });
});

describe('two processes', () => {
  test('only one publishes, and it hands over when it stops', async () => {
    const { slack, start, shown, act, newDelivery } = await createStage();
    const posters = [];
    const deliveries = [0, 1].map((n) => {
      const delivery = newDelivery({ lease: 600_000 });
      const post: Transport['post'] = (...call) => {
        posters.push(n);
        return slack.transport.post(...call);
      };
      delivery.start([{ ...slack.transport, post }]);
      return delivery;
    });
    const id = await start(JOURNEY);
    await shown(id, 'awaiting_approval');
    expect(new Set(posters).size).toBe(1);
    await deliveries[posters[0]].stop();
    await act(id, 'approve');
    await shown(id, 'completed');
    expect(newsOf(slack.in('ops'))).toEqual(WHOLE);
  });

  test.each(['answered', 'lost'])('a late update from the one replaced is put right (%s)', async (reply) => {
    const { slack, start, shown, act, newDelivery } = await createStage();
    const { open, opened } = latch();
    const replaced = newDelivery({ grace: 0 });
    replaced.start([slack.transport]);
    const id = await start({ steps: [gate({ approvers: { members: [ANN, BO] }, quorum: 2 })] });
    await shown(id, 'awaiting_approval');
    const updates = () => slack.calls.filter(({ kind }) => kind === 'update').length;
    slack.script = () => opened.then(() => reply);
    await act(id, 'approve', ANN);
    await expect.poll(updates, PATIENTLY).toBe(4);
    await replaced.stop();

    slack.script = () => undefined;
    newDelivery().start([slack.transport]);
    await act(id, 'approve', BO);
    await shown(id, 'completed');
    const before = updates();
    open();
    await expect.poll(updates, PATIENTLY).toBe(before + 4);
    await shown(id, 'completed');
    expect(newsOf(slack.in('ops'))).toEqual(['Completed', 'No longer waiting: gate', 'Completed']);
  });

  test('a post from one that was frozen and replaced is taken back', async () => {
    const { slack, start, shown, newDelivery } = await createStage();
    const { open, opened } = latch();
    const remove = vi.fn(async ({ id }) => slack.remove(id));
    const frozen = newDelivery({ grace: 0 });
    slack.script = () => slack.calls.length === 1 && opened;
    frozen.start([{ ...slack.transport, remove }]);
    const id = await start({ steps: [say('one')] });
    await expect.poll(() => slack.calls.length, PATIENTLY).toBe(1);
    await frozen.stop();

    newDelivery().start([slack.transport]);
    await shown(id, 'completed');
    open();
    await expect.poll(() => remove, PATIENTLY).toHaveBeenCalled();
    await shown(id, 'completed');
    expect(newsOf(slack.messages)).toEqual(['Completed', 'one', 'Completed']);
  });

  test('a call that outlasts the stop and the database is abandoned in silence', async () => {
    const { slack, start, shown, newDelivery, mongodbUri, warnings } = await createStage();
    const { open, opened } = latch();
    const database = await openTestDatabase(mongodbUri);
    const stopped = newDelivery({ grace: 0, lease: 1000 }, database);
    slack.script = () => opened;
    stopped.start([slack.transport]);
    const id = await start({ steps: [say('one')] });
    await expect.poll(() => slack.calls.length, PATIENTLY).toBe(1);
    await stopped.stop();
    await database.close();
    open();

    newDelivery().start([slack.transport]);
    await shown(id, 'completed');
    expect(newsOf(slack.messages)).toEqual(['Completed', 'one', 'Completed']);
    expect(warnings).toEqual([]);
  });

  test('with nothing owed the lease lapses, and whoever next has news takes it', async () => {
    const { slack, start, shown, newDelivery, database } = await createStage();
    newDelivery({ lease: 300 }).start([slack.transport]);
    await shown(await start({ steps: [say('one')] }), 'completed');
    const longLapsed = () =>
      database.db.collection('publishers').countDocuments({ until: { $lt: new Date(Date.now() - 200) } });
    await expect.poll(longLapsed, PATIENTLY).toBe(1);
    await shown(await start({ steps: [say('two')] }), 'completed');
    expect(slack.messages).toHaveLength(6);
  });

  test('when one dies in mid-post, the other finds that post and carries on', async () => {
    const { slack, start, shown, newDelivery, database } = await createStage();
    const { open, opened } = latch();
    const post: Transport['post'] = async (...call) => {
      const posted = await slack.transport.post(...call);
      await opened;
      return posted;
    };
    const dying = newDelivery({ grace: 0 });
    dying.start([{ ...slack.transport, post }]);
    const id = await start({ steps: [say('one')] });
    await expect.poll(() => slack.messages.length, PATIENTLY).toBe(1);

    await dying.stop();
    // A process that dies leaves its lease behind.
    const lease = { holder: 'dead', until: new Date(Date.now() + 200) };
    await database.connection.collection('publishers').updateMany({}, { $set: lease });

    newDelivery().start([slack.transport]);
    await shown(id, 'completed');
    open();
    expect(newsOf(slack.messages)).toEqual(['Completed', 'one', 'Completed']);
  });
});
