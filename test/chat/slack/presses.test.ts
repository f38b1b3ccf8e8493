import { describe, expect, test } from 'vitest';
import { visibleText } from '../../fakes/slack/index.ts';
import { button, card, says, seenBy, soon, start, WAYS } from './harness.ts';

const picker = (press = 'pick') =>
  says('Which?', { type: 'picker', placeholder: 'Runbook', options: [{ label: 'A', value: 'a' }], press });

describe.each(WAYS)('over %s', (way) => {
  test('a reply replaces a private card, and never a public one', async () => {
    const { slack, chat, transport, ops, alice } = await start(way);
    await transport.post({ channel: ops.id }, card('Run 1', button('Skip')), 'k');
    chat.press.mockResolvedValueOnce({ kind: 'card', card: card('Sure?', button('Yes')), replaces: true });
    await alice.press(slack.messages(ops)[0], 'Skip');
    await seenBy(alice).toEqual(['Sure?\nYes']);
    chat.press.mockResolvedValueOnce({ kind: 'card', card: card('Skipped'), replaces: true });
    await alice.press(alice.ephemerals()[0], 'Yes');
    await seenBy(alice).toEqual(['Skipped']);
    expect(slack.messages(ops)).toMatchObject([{ edits: 0 }]);
    expect(chat.press.mock.calls.map(([press]) => press)).toEqual(['do Skip', 'do Yes']);
  });

  test('the picker offers options before any typing, and hands back a value of any length', async () => {
    const { chat, ops, alice } = await start(way);
    const options = Array.from({ length: 150 }, (_, n) => ({
      label: `Book ${n}`,
      value: 'x'.repeat(90) + n,
    }));
    chat.search.mockImplementation(async (query) =>
      options.filter((each) => (each.label + each.value).includes(query)),
    );
    chat.say.mockResolvedValue(picker());
    await alice.command('/runbook', ops);
    await seenBy(alice).toHaveLength(1);
    expect(await alice.search(alice.ephemerals()[0], 'Runbook')).toHaveLength(100);
    await alice.choose(alice.ephemerals()[0], 'Runbook', 'Book 149');
    await seenBy(alice).toContain('did pick');
    expect(chat.press.mock.calls[0]![1]).toEqual({ choice: options[149]!.value });
  });
});

test('a picker whose press is too long for a menu becomes buttons', async () => {
  const { chat, ops, alice } = await start();
  chat.say.mockResolvedValue(picker('p'.repeat(900)));
  await alice.command('/runbook', ops);
  await seenBy(alice).toHaveLength(1);
  await alice.press(alice.ephemerals()[0], 'A');
  await soon(() => chat.press.mock.calls[0]?.slice(0, 2)).toEqual(['p'.repeat(900), { choice: 'a' }]);
});

test('a press in a thread is answered there, and a link is no press', async () => {
  const { slack, chat, transport, ops, alice } = await start();
  const under = await transport.post({ channel: ops.id }, card('Run 1'), 'a');
  const link = { type: 'buttons' as const, buttons: [{ label: 'Open', url: 'https://runbook.test/1' }] };
  await transport.post({ under }, card('Failed', button('Retry'), link), 'b');
  const [failure] = slack.thread(slack.messages(ops)[0]!);
  await alice.press(failure, 'Open');
  await alice.press(failure, 'Retry');
  await soon(alice.ephemerals).toMatchObject([{ text: 'did do Retry', thread_ts: under.id }]);
  expect(chat.press).toHaveBeenCalledOnce();
});

test('the home tab is drawn when opened, and again, under the answer, after a press', async () => {
  const { chat, alice } = await start();
  chat.home.mockResolvedValueOnce(card('Waiting for you', button('Approve')));
  await alice.openHome();
  await soon(alice.home).toBeDefined();
  await alice.press(alice.home(), 'Approve');
  await soon(() => visibleText(alice.home()!)).toBe('did do Approve\nNothing waits');
  expect(chat.press.mock.calls[0]![2].channel.id).toBe(alice.dmChannel.id);
});
