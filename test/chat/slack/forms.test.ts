import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { Field } from '../../../src/views/card.ts';
import { buttonLabels, visibleText } from '../../fakes/slack/index.ts';
import { button, card, form, says, seenBy, soon, start, WAYS } from './harness.ts';

const host: Field = { name: 'host', label: 'Host', required: true, type: 'text' };
const choice = (name: string, values: string[]): Field => ({
  name,
  label: name,
  required: true,
  type: 'choice',
  options: values.map((value, index) => ({ label: `${name} ${index}`, value })),
});

const opened = async (way: string, ...fields: Field[]) => openIn(await start(way), fields);

async function openIn(world: Awaited<ReturnType<typeof start>>, fields: Field[]) {
  world.chat.say.mockResolvedValue(form(...fields));
  await world.alice.command('/runbook run restart', world.ops);
  await soon(world.alice.modal).toBeDefined();
  return world;
}

describe.each(WAYS)('over %s', (way) => {
  test('errors show beside their field, and the answer goes to the channel that the form came from', async () => {
    const count: Field = { name: '__proto__', label: 'Count', required: false, type: 'number', value: '2' };
    const note: Field = { name: 'note', label: 'Note', required: false, type: 'long_text' };
    const { chat, ops, alice } = await opened(way, host, count, note);
    expect(alice.modal()!.blocks[1].element.type).toBe('number_input');
    chat.press.mockResolvedValueOnce(form({ ...host, error: 'No such host.' }, count, note));
    expect((await alice.submit({ Host: '?' })).errors).toEqual({ Host: 'No such host.' });
    await alice.submit({ Host: 'db' });
    await seenBy(alice).toEqual(['did start']);
    expect(alice.modal()).toBeUndefined();
    const [first, second] = chat.press.mock.calls;
    expect(second![1]).toMatchObject({ host: 'db', note: '' });
    expect(second![2].channel.id).toBe(ops.id);
    expect(second![2].eventId).not.toBe(first![2].eventId);
  });
});

test('a mention gets a button that opens the form, and the thread is kept', async () => {
  const { slack, chat, transport, ops, alice } = await start();
  const root = await transport.post({ channel: ops.id }, card('Run 1'), 'k');
  chat.say.mockResolvedValue(form(host));
  await alice.mention('run restart', { thread: slack.messages(ops)[0] });
  await seenBy(alice).toHaveLength(1);
  await alice.press(alice.ephemerals()[0], 'Open form');
  await soon(alice.modal).toBeDefined();
  await alice.submit({ Host: 'db' });
  await seenBy(alice).toContain('did start');
  expect(chat.press.mock.calls[0]![2].thread).toBe(root.id);
});

test('a form that comes after its trigger has expired is offered by a button', async () => {
  const { chat, ops, alice, pass } = await start();
  chat.say.mockImplementation(async () => {
    pass(3100);
    return form(host);
  });
  await alice.command('/runbook run restart', ops);
  await soon(() => alice.ephemerals().flatMap(buttonLabels)).toEqual(['Open form']);
});

test('a 429 on another call holds up no modal, and a served form replaces its private card', async () => {
  const { slack, chat, transport, ops, alice } = await start();
  slack.failNext('chat.postMessage', 429, { retryAfter: 600 });
  await expect(transport.post({ channel: ops.id }, card('Run 1'), 'k')).rejects.toThrow();
  chat.say.mockResolvedValue(says('Restart?', button('Edit')));
  chat.press.mockResolvedValueOnce(form(host));
  await alice.command('/runbook run restart', ops);
  await seenBy(alice).toHaveLength(1);
  await alice.press(alice.ephemerals()[0], 'Edit');
  await soon(alice.modal).toBeDefined();
  chat.press.mockResolvedValueOnce({ kind: 'card', card: card('Started'), replaces: true });
  await alice.submit({ Host: 'db' });
  await seenBy(alice).toEqual(['Started']);
});

test('a form left open for an hour is still answered', async () => {
  const { alice, pass } = await opened('http', host);
  pass(3_600_000);
  await alice.submit({ Host: 'db' });
  await seenBy(alice).toEqual(['did start']);
});

test('a failed look-up on submitting keeps what was typed', async () => {
  const { slack, chat, alice, pass } = await opened('http', host);
  pass(61_000);
  slack.failNext('users.info', 500);
  await alice.submit({ Host: 'db' });
  expect(visibleText(alice.modal()!)).toMatch(/try again/);
  await alice.closeModal();
  await alice.submit();
  expect(chat.press.mock.calls.map(([, values]) => values)).toEqual([{ host: 'db' }]);
});

test.each([
  [form({ ...host, value: '?', error: 'No such host.' }), /No such host/],
  [says('Started'), /has been handled/],
] as const)('a slow Chat is acknowledged unfinished, and its answer follows (%#)', async (reply, shown) => {
  const { chat, alice } = await openIn(await start('socket', 200), [host]);
  let answer: any;
  chat.press.mockReturnValue(new Promise((resolve) => (answer = resolve)));
  await alice.submit({ Host: '?' });
  expect(visibleText(alice.modal()!)).toMatch(/Still working/);
  answer(reply);
  await soon(() => visibleText(alice.modal()!)).toMatch(shown);
});

test("choices past Slack's lengths and counts come back whole", async () => {
  const arns = Array.from({ length: 120 }, (_, n) => `arn:aws:ecs:${'long-'.repeat(20)}${n}`);
  const { chat, alice } = await opened('http', choice('service', arns), choice('flag', ['', 'on']), {
    ...host,
    label: '&'.repeat(900),
    required: false,
    value: 'v'.repeat(3001),
  });
  await alice.submit({ service: 'service 119', flag: 'flag 0' });
  expect(chat.press.mock.calls[0]![1]).toEqual({ service: arns[119], flag: '', host: '' });
});

test('choices that no view can carry are typed', async () => {
  const hashes = Array.from({ length: 90 }, (_, n) => createHash('sha512').update(`${n}`).digest('hex'));
  const { chat, alice } = await opened('http', choice('image', hashes), choice('env', ['dev', 'prod']));
  await alice.submit({ image: hashes[80]!, env: 'env 1' });
  expect(chat.press.mock.calls[0]![1]).toEqual({ image: hashes[80], env: 'prod' });
});
