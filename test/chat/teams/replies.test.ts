import { describe, expect, test } from 'vitest';
import type { Reply } from '../../../src/chat/contract.ts';
import { fileCards } from '../../../src/chat/teams/reply-cards.ts';
import { visibleText } from '../../fakes/teams/index.ts';
import { button, card, startWorld, startWorldWithin } from './world.ts';

const says = (text: string, replaces?: boolean): Reply => ({ kind: 'card', card: card(text), replaces });
const OFFER: Reply = { kind: 'card', card: card('Restart?', button('Run live')) };
const form = (error?: string): Reply => ({
  kind: 'form',
  form: {
    title: 'Inputs',
    blocks: [],
    fields: [{ name: 'host', label: 'Host', type: 'text', required: true, error }],
    submit: { label: 'Go', press: 'go' },
  },
});

describe('words in a channel', () => {
  test('are answered in private, with nothing in the channel', async () => {
    const { teams, ops, alice, settled } = await startWorld(says('You are an admin.'));
    await settled(alice.mention('whoami', { channel: ops }));
    expect([alice.dms().map(visibleText), teams.botMessages(ops)]).toEqual([['You are an admin.'], []]);
  });

  test('lead through private buttons and forms that still act for that channel', async () => {
    const { teams, ops, alice, heard, settled } = await startWorld(
      OFFER,
      form(),
      form('No such host.'),
      says('Started', true),
    );
    await settled(alice.mention('run', { channel: ops }));
    await alice.press(alice.dms()[0], 'Run live');
    await alice.press(alice.dms()[1], 'Go', { Host: 'x' });
    expect(visibleText(alice.dms()[1]!)).toContain('No such host.');
    await alice.press(alice.dms()[1], 'Go', { Host: 'web' });

    const [asked] = teams.messages(ops);
    expect(heard.at(-1)).toMatchObject({
      text: 'go',
      values: { host: 'web' },
      channel: { id: ops.id },
      thread: asked!.id,
    });
    expect(alice.dms().map(visibleText)).toEqual(['Restart?\nRun live', 'Started']);
    expect(teams.thread(asked!).map(visibleText)).toEqual([expect.stringContaining('personal chat')]);
  });

  test("give buttons that work for no other channel, and in nobody else's hands", async () => {
    const { teams, ops, alice, heard, settled } = await startWorld(OFFER);
    const [bob, secret] = [teams.addPerson('bob'), teams.addChannel('secret')];
    await settled(alice.mention('run', { channel: ops }));
    const offer = alice.dms()[0]!;
    const altered = JSON.parse(JSON.stringify(offer).replaceAll(ops.id, secret.id));
    expect((await alice.pressStale(altered, 'Run live')).notice).toContain('no longer works');
    expect((await bob.pressStale({ ...offer, conversation: bob.chat.id }, 'Run live')).notice).toContain(
      'no longer works',
    );
    expect(heard).toHaveLength(1);
  });

  test.each(['missing', 'blocked'])('get only advice when the app is %s in personal chat', async (state) => {
    const { teams, ops, alice, settled } = await startWorld(says('https://example.com/login?token=1'));
    Object.assign(alice.chat, state === 'missing' ? { installed: false } : { blocked: true });
    await settled(alice.mention('login', { channel: ops }));
    expect(teams.botMessages(ops).map(visibleText)).toEqual([expect.stringContaining('open Apps')]);
    expect(JSON.stringify(teams.botMessages(ops))).not.toContain('token');
  });

  test('are answered after a 429', async () => {
    const { teams, ops, alice, settled } = await startWorld(says('Hi'));
    teams.failNext('send', 429, { retryAfter: 0.01 });
    await settled(alice.mention('help', { channel: ops }));
    expect(alice.dms().map(visibleText)).toEqual(['Hi']);
  });

  test("leave a warning there, and no token in the log, when the answer can't be sent", async () => {
    const { teams, ops, alice, logged, settled } = await startWorld(says('Hi'));
    teams.failNext('send', 502);
    await settled(alice.mention('help', { channel: ops }));
    expect(teams.botMessages(ops).map(visibleText)).toEqual([expect.stringContaining('may have been done')]);
    expect(logged.join()).toContain('502');
    expect(logged.join()).not.toContain('fake-connector-token');
  });
});

describe("a press on a run's card", () => {
  const withCard = async (...script) => postCardIn(await startWorld({ kind: 'none' }, ...script));

  async function postCardIn(world: Awaited<ReturnType<typeof startWorld>>) {
    await world.settled(world.alice.mention('run', { channel: world.ops }));
    await world.transport.post({ channel: world.ops.id }, card('Run 42', button('Approve')), 'k');
    return { ...world, shared: world.teams.botMessages(world.ops)[0]! };
  }

  test('is answered with a notice, and never replaces the card', async () => {
    const { teams, ops, alice, heard, shared } = await withCard(says('Ask an admin.', true));
    expect((await alice.press(shared, 'Approve')).notice).toBe('Ask an admin.');
    expect([alice.sees(shared), teams.botMessages(ops), alice.dms()]).toEqual([shared, [shared], []]);
    expect(heard.at(-1)).toMatchObject({ text: 'Approve', channel: { id: ops.id }, thread: shared.id });
  });

  test('opens a form in private, once, however often it is delivered', async () => {
    const { teams, ops, alice, heard, shared } = await withCard(form());
    const pressed = await alice.press(shared, 'Approve');
    await teams.redeliver(pressed as any, 2);
    expect(teams.acks.at(-1)!.body.value).toContain('personal chat');
    expect([alice.dms().length, teams.botMessages(ops), heard.length]).toEqual([1, [shared], 2]);
  });

  test("leaves the publisher's private copy to the publisher", async () => {
    const { alice, transport } = await withCard(says('Approved.', true));
    await transport.post({ person: alice.email! }, card('Run 42', button('Approve')), 'k2');
    expect((await alice.press(alice.dms()[0], 'Approve')).notice).toBe('Approved.');
    expect(alice.dms()[0]!.edits).toBe(0);
  });

  test('is answered unfinished when the reply is slow, which then comes in private', async () => {
    let finish!: (reply: Reply) => void;
    const slow = new Promise<Reply>((resolve) => (finish = resolve));
    const { alice, shared } = await postCardIn(await startWorldWithin(50, [{ kind: 'none' }, slow]));
    expect((await alice.press(shared, 'Approve')).notice).toContain('Still working');
    finish(says('Approved.'));
    await expect.poll(() => alice.dms().map(visibleText)).toEqual(['Approved.']);
  });
});

describe('a file', () => {
  test('comes as a few cards that keep its end and state the cap', async () => {
    const text = `${'"quoted" \\ line\n'.repeat(10_000)}the error`;
    const { alice, settled } = await startWorld({ kind: 'file', card: card('Logs'), name: 'run.log', text });
    await settled(alice.dm('logs 42'));
    const texts = alice.dms().map(visibleText);
    expect(texts).toHaveLength(5);
    expect(texts[1]).toMatch(/^run.log \(1 of 4\)\nOnly the last 56,000 characters/);
    expect(texts[4]).toMatch(/the error$/);
  });

  test.each(['', 'a', `a${'😀'.repeat(20_000)}`, 'a line\n'.repeat(8000)])(
    'below the cap loses nothing: %#',
    (text) => {
      const parts = fileCards({ name: 'a', text }, 'en').map(({ blocks }) => (blocks[1] as any).text);
      expect(parts.join('')).toBe(text);
      expect(parts.every((part) => part.isWellFormed())).toBe(true);
    },
  );
});
