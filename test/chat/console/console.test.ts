import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ADMIN, type Bot, startBot } from '../../support/bot.ts';
import type { ConsoleClient } from '../../support/console-client.ts';
import { card, form, type ScriptedConsole, startConsole } from './harness.ts';

let bot: Bot;
let site: ScriptedConsole;
let admin: ConsoleClient;
let worker: ConsoleClient;

beforeAll(async () => {
  bot = await startBot();
  site = await startConsole(bot);
  await bot.member('worker');
  [admin, worker] = await Promise.all([site.signIn(), site.signIn('worker@example.com', { locale: 'ja' })]);
});
beforeEach(async () => {
  site.script.clear();
  await site.database.db.collection('console_messages').deleteMany();
});
afterAll(async () => {
  await site.stop();
  await bot.stop();
});

const texts = async (client: ConsoleClient) => (await client.messages()).map(({ text }) => text);
const get = async (client: ConsoleClient, path: string): Promise<any> => (await client.call(path)).json();
const nextChanges = async (client: ConsoleClient) => {
  const { position } = await get(client, 'messages');
  return { answer: client.call(`changes?after=${position}`) };
};

describe('words and presses', () => {
  test('a reply is for the speaker alone, and a card for every member', async () => {
    site.script.set('whoami', { kind: 'card', card: card('You are a worker') });
    await site.post('Run 1');
    await site.transport.post({ person: ADMIN, project: 'default' }, card('Please approve'), 'request');
    expect(await worker.type('whoami')).toMatchObject({ private: true, said: 'whoami' });
    expect(await texts(worker)).toEqual(['Run 1', 'You are a worker']);
    expect(await texts(admin)).toEqual(['Run 1', 'Please approve']);
  });

  test('the chat learns who speaks, where and in which language', async () => {
    const { id } = await site.post('Run 1');
    await worker.type('retry', { thread: await worker.sees('Run 1'), eventId: 'once' });
    expect(site.heard.at(-1)?.speaker).toEqual({
      email: 'worker@example.com',
      id: 'worker@example.com',
      locale: 'ja',
      channel: { service: 'console', id: 'default' },
      thread: id,
      eventId: 'worker@example.com:once',
    });
  });

  test('a form comes back in place with its errors, outlasts a refusal, and closes once it is taken', async () => {
    site.script
      .set('run', { kind: 'form', form: form() })
      .set('submit', { kind: 'form', form: form('No such host') });
    const opened = (await admin.type('run'))!;
    const again = (await admin.press(opened, 'Start', { host: 'db' }))!;
    expect(site.heard.at(-1)?.values).toEqual({ host: 'db' });
    expect(again).toMatchObject({ id: opened.id, text: expect.stringContaining('No such host') });

    site.script.set('submit', { kind: 'card', card: card('Locked') });
    await admin.press(again, 'Start');
    expect((await admin.messages()).map(({ buttons }) => buttons)).toEqual([['Start'], []]);

    site.script.delete('submit');
    expect(await admin.press(again, 'Start')).toMatchObject({ id: opened.id, buttons: [] });
  });

  test('a reply replaces a private card, but never a shared one', async () => {
    const go = { label: 'Go', press: 'go' };
    site.script
      .set('run', { kind: 'card', card: card('Sure?', go) })
      .set('go', { kind: 'card', card: card('Started'), replaces: true });
    await admin.press((await admin.type('run'))!, 'Go');
    const { id } = await site.post('Run 1', go);
    expect(await admin.press(await admin.sees('Run 1'), 'Go')).toMatchObject({ thread: id, private: true });
    expect(await texts(admin)).toEqual(['Started', 'Run 1', 'Started']);
  });

  test('a sign-in link is shown, and never stored', async () => {
    site.script.set('login', {
      kind: 'card',
      card: card('Here', { label: 'Sign in', url: await site.link() }),
    });
    expect((await admin.type('login'))?.buttons).toEqual(['Sign in']);
    expect(await site.database.db.collection('console_messages').countDocuments()).toBe(0);
  });

  test('a file is for the one who asked for it', async () => {
    site.script.set('logs', { kind: 'file', card: card('Output'), name: 'run.log', text: '<b>出力</b>' });
    const reply = (await admin.type('logs'))!;
    expect(await admin.file(reply)).toBe('<b>出力</b>');
    await expect(worker.file(reply)).rejects.toThrow('404');
  });

  test.each([
    ['words', { text: 7, eventId: 'a' }],
    ['presses', { data: {}, eventId: 'a' }],
    ['changes?after=soon', undefined],
  ])('a malformed call of %s is refused', async (path, body) => {
    expect((await admin.call(path, body)).status).toBe(422);
  });
});

describe('who gets in', () => {
  test('nobody without a session, and no token', async () => {
    const url = `${site.url}/console/default/messages`;
    const authorization = `Bearer ${await bot.app.services.operator.token(ADMIN, 'default')}`;
    expect((await fetch(url)).status).toBe(401);
    expect((await fetch(url, { headers: { authorization } })).status).toBe(403);
  });

  test("nothing of another project's channel, nor of its private messages", async () => {
    await bot.app.services.projects.create(
      { actor: { kind: 'person', id: ADMIN }, surface: 'web', project: 'default' },
      'payments',
    );
    await site.transport.post({ channel: 'payments' }, card('Refund'), 'refund');
    await site.transport.post({ person: ADMIN, project: 'payments' }, card('Approve it'), 'private');
    expect(await texts(await site.signIn(ADMIN, { project: 'payments' }))).toEqual(['Refund', 'Approve it']);
    expect(await texts(admin)).toEqual([]);
    expect((await worker.call('../payments/messages')).status).toBe(403);
  });

  test('a member who is removed while they wait gets nothing more', async () => {
    await bot.member('viewer');
    const { answer } = await nextChanges(await site.signIn('viewer@example.com'));
    await bot.admin.delete('members/viewer@example.com');
    await site.post('Run 1');
    expect((await answer).status).toBeOneOf([401, 403]);
  });
});

describe('following', () => {
  test('a page learns of what another process posts', async () => {
    const other = await startConsole(bot);
    onTestFinished(other.stop);
    const { answer } = await nextChanges(admin);
    await other.post('Run 1');
    expect(await (await answer).json()).toMatchObject({ messages: [{ summary: 'Run 1' }] });
  });

  test("a change shows nobody else's private message", async () => {
    const { answer } = await nextChanges(worker);
    await site.transport.post({ person: ADMIN, project: 'default' }, card('Please approve'), 'request');
    expect(await (await answer).json()).toMatchObject({ messages: [] });
  });

  test('a position that the store does not know sends the page back to the history', async () => {
    expect(await get(admin, 'changes?after=999999')).toEqual({ stale: true });
  });

  test('history comes in pages, in order, each message with its thread', async () => {
    const names = Array.from({ length: 25 }, (_, n) => `Run ${n}`);
    const first = await site.post(names[0]!);
    for (const name of names.slice(1)) await site.post(name);
    await site.transport.post({ under: first }, card('Done'), 'done');
    expect((await get(admin, 'messages')).messages).toHaveLength(20);
    expect(await texts(admin)).toEqual([...names, 'Done']);
  });
});

describe('the transport', () => {
  test('posts a key once, finds it, and updates it in place', async () => {
    const posted = await site.post('Run 1');
    expect(await site.post('Run 1')).toEqual(posted);
    expect(await site.transport.find?.({ channel: 'default' }, 'Run 1', 0)).toEqual(posted);
    await site.transport.update(posted, card('Completed'));
    expect(await texts(admin)).toEqual(['Completed']);
  });

  test('names what is gone or out of reach', async () => {
    const { post, update } = site.transport;
    const expired = { channel: 'default', id: 'expired' };
    await expect(update(expired, card('x'))).rejects.toMatchObject({ fault: 'gone' });
    await expect(post({ under: expired }, card('x'), 'x')).rejects.toMatchObject({ fault: 'gone' });
    await expect(post({ channel: '#ops' }, card('x'), 'x')).rejects.toMatchObject({ fault: 'unreachable' });
  });
});
