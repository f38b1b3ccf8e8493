import { describe, expect, test } from 'vitest';
import { typedText } from '../../../src/chat/slack/typed-text.ts';
import { visibleText } from '../../fakes/slack/index.ts';
import { card, seenBy, soon, start, WAYS } from './harness.ts';

describe.each(WAYS)('over %s', (way) => {
  test('a command is answered where the bot is not', async () => {
    const { slack, chat, alice } = await start(way);
    const secret = slack.addChannel('secret', { private: true, botIsMember: false });
    chat.say.mockResolvedValue({ kind: 'card', card: card('Started') });
    expect((await alice.command('/runbook run a url=https://x.test/?a&b <b>', secret)).status).toBe(200);
    await seenBy(alice).toEqual(['Started']);
    expect(chat.say).toHaveBeenCalledWith('run a url=https://x.test/?a&b <b>', {
      id: alice.id,
      email: 'alice@example.com',
      locale: 'en',
      channel: { service: 'slack', id: secret.id },
      eventId: expect.any(String),
    });
  });

  test('a mention is answered privately in its thread, and keeps its id when sent again', async () => {
    const { slack, chat, transport, ops, alice } = await start(way);
    const root = await transport.post({ channel: ops.id }, card('Run 1'), 'k');
    await slack.redeliver(await alice.mention('approve', { thread: slack.messages(ops)[0] }));
    await seenBy(alice).toEqual(['heard approve', 'heard approve']);
    expect(alice.ephemerals()[0]).toMatchObject({ channel: ops.id, thread_ts: root.id });
    expect(chat.say.mock.calls[0]![1].thread).toBe(root.id);
    expect(chat.say.mock.calls[1]).toEqual(chat.say.mock.calls[0]);
  });
});

test('an edit is not obeyed, and its author is told so', async () => {
  const { slack, chat, ops, alice } = await start();
  const edited = { user: alice.id, ts: '2.000001' };
  const message = { user: alice.id, text: 'run a --live', ts: '1.000001', edited };
  const changed = { type: 'message', subtype: 'message_changed', channel_type: 'im', message };
  // The first is what a link's preview causes.
  for (const text of [message.text, 'rnu a --live'])
    await slack.emit({ ...changed, channel: alice.dmChannel.id, previous_message: { ...message, text } });
  await slack.emit({ ...message, type: 'app_mention', channel: ops.id });
  await seenBy(alice).toEqual([1, 2].map(() => expect.stringContaining("I don't act on edits")));
  expect(chat.say).not.toHaveBeenCalled();
});

test("direct messages are heard, but not a bot's", async () => {
  const { slack, chat, alice } = await start();
  const said = { user: alice.id, text: 'run a --live', ts: '1.000001' };
  await slack.emit({
    ...said,
    type: 'message',
    channel: alice.dmChannel.id,
    channel_type: 'im',
    bot_id: 'B1',
  });
  await alice.dm('status');
  await seenBy(alice).toEqual(['heard status']);
  expect(chat.say).toHaveBeenCalledOnce();
});

test.each([
  ['<@UBOT> run p host=<http://db.example.com|db.example.com> n=“a b”', 'run p host=db.example.com n=“a b”'],
  ['<@UBOT|runbook>: to=<mailto:a@b.test|a@b.test> <mailto:c@d.test>', 'to=a@b.test c@d.test'],
  ['<#C1|ops> <#C2|> <@U1|ann> <@U2> <!here> <!subteam^S1|@sre>', '#ops #C2 @ann @U2 @here @sre'],
  ['<https://x.test/a/b?c&amp;d|x.test/a/…>', 'https://x.test/a/b?c&d'],
  ['&lt;@UBOT&gt; &lt;a|b&gt; &amp;lt;', '<@UBOT> <a|b> &lt;'],
  ['<@UBOT>\u00a0`run a`', 'run a'],
  ['<@UBOT> ```\nrun a x="`id`"\n```', 'run a x="`id`"'],
  ['run a x=`id`', 'run a x=`id`'],
])('%j means %j', (sent, meant) => {
  expect(typedText(sent, 'UBOT')).toBe(meant);
});

test.each([
  { guest: 'multi-channel' },
  { guest: 'single-channel' },
  { stranger: true },
  { team: 'T0OTHER' },
  { bot: true },
  { deleted: true },
  { email: null },
] as const)('someone with %j has no address', async (traits) => {
  const { slack, chat, ops } = await start();
  const person = slack.addPerson('pat', traits);
  await person.command('/runbook list', ops);
  await seenBy(person).toEqual(['heard list']);
  expect(chat.say.mock.calls[0]![1]).toMatchObject({ id: person.id, email: undefined });
});

test('an identity is kept for a minute, and a failed look-up is neither kept nor taken for a stranger', async () => {
  const { slack, chat, ops, pass } = await start();
  const ken = slack.addPerson('ken', { email: 'Ken@Example.com', locale: 'ja-JP' });
  slack.failNext('users.info', 500);
  for (const [count, wait] of [0, 0, 0, 61_000].entries()) {
    pass(wait);
    await ken.command('/runbook list', ops);
    await seenBy(ken).toHaveLength(count + 1);
  }
  expect(visibleText(ken.ephemerals()[0]!)).toMatch(/try again/);
  expect(chat.say.mock.calls.map(([, { email, locale }]) => [email, locale])).toEqual(
    Array(3).fill(['ken@example.com', 'ja']),
  );
  expect(slack.calls('users.info')).toHaveLength(3);
});

test('a reply that cannot be shown in place comes as a direct message', async () => {
  const { slack, alice } = await start();
  slack.failNext('response_url', 500);
  await alice.command('/runbook list', slack.addChannel('far', { botIsMember: false }));
  await soon(() => alice.dms().map(visibleText)).toEqual(['heard list']);
});

test('long output goes to the direct messages as a file, and a failed upload is admitted', async () => {
  const { slack, chat, ops, alice } = await start();
  const text = 'ログ\n'.repeat(4000);
  chat.say.mockResolvedValue({ kind: 'file', card: card('Run 1'), name: 'run-1.log', text });
  await alice.command('/runbook logs 1', ops);
  await seenBy(alice).toEqual(['Run 1\nrun-1.log is in your direct messages with me.']);
  expect(slack.files()).toMatchObject([{ channel: alice.dmChannel.id, content: text }]);
  slack.failNext('upload', 500);
  await alice.command('/runbook logs 1', ops);
  await seenBy(alice).toContainEqual(expect.stringContaining("didn't take the file"));
});
