import { describe, expect, test } from 'vitest';
import { PATIENCE_MS } from '../../support/unhurried.ts';
import { button, card, says, seenBy, soon, start, WAYS } from './harness.ts';

/** Makes the next call of a `Chat` method wait, as for the database. */
function hold(method) {
  let finish: (value?: unknown) => void;
  method.mockReturnValueOnce(new Promise((resolve) => (finish = resolve)));
  return { begun: () => soon(() => method).toHaveBeenCalled(), finish: (value?: unknown) => finish(value) };
}

describe.each(WAYS)('over %s', (way) => {
  test('no command, mention, press or new channel is acknowledged before it is stored', async () => {
    const { slack, chat, transport, ops, alice } = await start(way);
    await transport.post({ channel: ops.id }, card('Run 1', button('Approve')), 'k');
    for (const [method, act] of [
      [chat.say, () => alice.command('/runbook run a --live', ops)],
      [chat.say, () => alice.mention('approve', { channel: ops })],
      [chat.press, () => alice.press(slack.messages(ops)[0], 'Approve')],
      [chat.noteChannel, () => alice.createChannel('inc-1')],
    ] as const) {
      slack.acks.length = 0;
      const storing = hold(method.mockClear());
      const acting = act();
      await storing.begun();
      await slack.emit({ type: 'later' });
      expect(slack.acks.map(({ payload }) => payload.event?.type)).toEqual(['later']);
      storing.finish({ kind: 'none' });
      await acting;
      expect(slack.acks.map(({ status }) => status)).toEqual([200, 200]);
    }
  });
});

test('what is slow to store is acknowledged unfinished, and the person is told', async () => {
  const { chat, ops, alice } = await start('socket', 50);
  const storing = hold(chat.say);
  await alice.command('/runbook run a --live', ops);
  await seenBy(alice).toEqual([expect.stringMatching(/don't repeat it.*check "status"/)]);
  storing.finish(says('Started'));
  await seenBy(alice).toContain('Started');
});

test('a channel event that could not be stored is left to come again', async () => {
  const { slack, chat, alice, logged } = await start('socket');
  chat.noteChannel.mockRejectedValueOnce(new Error('The database is away.'));
  slack.setPatience(1000);
  await alice.createChannel('inc-1');
  await soon(() => chat.noteChannel).toHaveBeenCalled();

  slack.setPatience(PATIENCE_MS);
  await slack.redeliver(slack.acks.find(({ status }) => status === 0));
  expect(chat.noteChannel).toHaveBeenCalledTimes(2);
  expect(slack.violations.splice(0)).toEqual([expect.stringContaining('channel_created was not ack')]);
  expect(logged.splice(0).filter(({ level }) => level >= 50)).toHaveLength(1);
});

test('a stop keeps the socket open until what is under way has been acknowledged', async () => {
  const { chat, surface, ops, alice } = await start('socket');
  const storing = hold(chat.say);
  const typing = alice.command('/runbook run a --live', ops);
  await storing.begun();
  const stopping = surface.stop();
  storing.finish({ kind: 'none' });
  expect((await typing).status).toBe(200);
  await stopping;
});
