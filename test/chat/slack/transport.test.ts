import { expect, test } from 'vitest';
import type { Span } from '../../../src/views/card.ts';
import { pings, visibleText } from '../../fakes/slack/index.ts';
import { card, start } from './harness.ts';

const hello = card('Hello');
const naming = (...spans: Span[]) => ({ ...hello, blocks: [{ type: 'text' as const, spans }] });

test('it joins a public channel, posts, replies, updates, links and takes back', async () => {
  const { slack, transport } = await start();
  const web = slack.addChannel('web', { botIsMember: false });
  const root = await transport.post({ channel: '#Web' }, hello, 'a');
  const reply = await transport.post({ under: root, broadcast: true }, hello, 'b');
  await transport.post({ under: reply }, hello, 'c');
  await transport.update(root, card('Done'));
  expect(slack.messages(web).map(visibleText)).toEqual(['Done']);
  expect(slack.thread(slack.messages(web)[0]!).map((each) => each.reply_broadcast)).toEqual([
    true,
    undefined,
  ]);
  expect(transport.linkTo!(reply)).toBe(
    `${slack.url}/archives/${web.id}/p${reply.id.replace('.', '')}?thread_ts=${root.id}&cid=${web.id}`,
  );
  await transport.remove!(reply);
  expect(slack.thread(slack.messages(web)[0]!)).toHaveLength(1);
});

test('an id without a digit is an id, and a name in capitals is a name', async () => {
  const { slack, transport } = await start();
  const [lettered, dev] = [slack.addChannel('web', { id: 'CDKJHFTUV' }), slack.addChannel('dev')];
  expect((await transport.post({ channel: lettered.id }, hello, 'a')).channel).toBe('CDKJHFTUV');
  expect((await transport.post({ channel: '#DEV' }, hello, 'b')).channel).toBe(dev.id);
});

test('the list of channels is read once, goes on after a 429, and is read again for a new name', async () => {
  const { slack, transport, pass } = await start();
  for (let n = 0; n < 1200; n++) slack.addChannel(`team-${n}`);
  const post = (channel) => transport.post({ channel }, hello, 'k');
  await Promise.all([post('#team-1'), post('team-2')]);
  slack.failNext('conversations.list', 429);
  await expect(post('#team-1100')).rejects.toMatchObject({ fault: 'rate_limited' });
  await post('#team-1100');
  await expect(post('#new')).rejects.toMatchObject({ fault: 'unreachable' });
  expect(slack.calls('conversations.list')).toHaveLength(3);
  const added = slack.addChannel('new', { private: true });
  pass(61_000);
  expect((await post('#new')).channel).toBe(added.id);
});

test('a post whose reply was lost is sent once, and found by its key', async () => {
  const { slack, transport, ops, alice, clock } = await start();
  const under = await transport.post({ channel: ops.id }, hello, 'root');
  const hidden = slack.addChannel('hidden', { private: true });
  for (const to of [{ channel: '#ops' }, { channel: hidden.id }, { under }, { person: alice.email! }]) {
    const key = JSON.stringify(to);
    expect(await transport.find!(to, key, clock())).toBeUndefined();
    slack.failNext('chat.postMessage', 'lose-reply');
    await expect(transport.post(to, hello, key)).rejects.toMatchObject({ fault: 'unavailable' });
    const found: any = await transport.find!(to, key, clock());
    expect(slack.reread({ channel: found.channel, ts: found.id } as any)!.metadata!.event_payload).toEqual({
      key,
    });
  }
  expect(slack.calls('chat.postMessage')).toHaveLength(5);
});

test('each failure has its fault', async () => {
  const { slack, transport, ops } = await start();
  const faultOf = (call) => call.catch(({ fault, retryAfterMs }) => [fault, retryAfterMs].join(' ').trim());
  const post = (to) => faultOf(transport.post(to, hello, 'k'));
  const root = await post({ channel: ops.id });
  slack.failNext('chat.update', 429, { retryAfter: 7 });
  expect(await faultOf(transport.update(root, hello))).toBe('rate_limited 7000');
  slack.failNext('chat.update', 500);
  expect(await faultOf(transport.update(root, hello))).toBe('unavailable');
  slack.deleteMessage({ ts: root.id });
  expect(await faultOf(transport.update(root, hello))).toBe('gone');
  expect(await post({ under: root })).toBe('gone');
  expect(slack.messages(ops)).toEqual([]);
  for (const traits of [{ archived: true }, { private: true, botIsMember: false }]) {
    expect(await post({ channel: slack.addChannel('closed', traits).id })).toBe('unreachable');
  }
  const guest = slack.addPerson('guest', { guest: 'multi-channel' });
  const outsider = slack.addPerson('outsider', { stranger: true });
  for (const person of [guest.email, outsider.email, 'nobody@example.com']) {
    expect(await post({ person })).toBe('unreachable');
  }
});

test('people are named, and notified only where the card says so', async () => {
  const { slack, transport, ops, alice } = await start();
  const bob = slack.addPerson('bob');
  const spans = [{ person: alice.email! }, ' ', { person: bob.email!, ping: true }, ' '];
  await transport.post({ channel: ops.id }, naming(...spans, { person: 'x@y.test', ping: true }), 'a');
  await transport.post({ channel: ops.id }, naming(...spans), 'b');
  expect(visibleText(slack.messages(ops)[0]!)).toBe(`alice @${bob.id} x@y.test`);
  expect(pings(slack.messages(ops)[0]!)).toEqual([bob.id]);
  expect(slack.calls('users.lookupByEmail')).toHaveLength(3);
});

test('a crowd of names stays within the rate, and leaves room for a direct message', async () => {
  const { transport, ops, alice } = await start();
  const crowd = Array.from({ length: 80 }, (_, n) => ({ person: `p${n}@example.com`, ping: true }));
  await transport.post({ channel: ops.id }, naming(...crowd), 'a');
  await transport.post({ person: alice.email! }, hello, 'b');
  expect(alice.dms()).toHaveLength(1);
});

test("calling as fast as the rates allow passes none of Slack's limits", async () => {
  const { slack, transport, pass } = await start();
  const to = { channel: slack.addChannel('web', { botIsMember: false }).id };
  let posted: any;
  async function flood(call, send, ms) {
    const [{ limit, windowMs }] = transport.rates(call) as any;
    for (let spent = 0; spent < ms; spent += windowMs, pass(windowMs)) {
      for (let n = 0; n < limit; n++) await send();
    }
  }
  await flood({ post: to }, async () => (posted = await transport.post(to, hello, 'k')), 12_000);
  await flood({ update: posted }, () => transport.update(posted, hello), 70_000);
  await flood({ find: to }, () => transport.find!(to, 'k', 0), 70_000);
  expect(slack.calls().filter((call) => call.status === 429)).toEqual([]);
});
