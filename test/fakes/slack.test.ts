import { App, LogLevel } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PATIENCE_MS } from '../support/unhurried.ts';
import {
  blockKitViolations,
  type FakeSlackOptions,
  pings,
  startFakeSlack,
  visibleText,
} from './slack/index.ts';

const plain = (text: string) => ({ type: 'plain_text' as const, text });
const section = (text: string) => ({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
const approve = { type: 'actions', elements: [{ type: 'button', action_id: 'ok', text: plain('Approve') }] };
const input = (label: string, element: object) => ({
  type: 'input',
  block_id: label,
  label: plain(label),
  element: { action_id: 'it', ...element },
});
const form = {
  type: 'modal' as const,
  callback_id: 'form',
  title: plain('Run'),
  submit: plain('Start'),
  blocks: [input('Runbook', { type: 'external_select' }), input('Host', { type: 'plain_text_input' })],
};

async function setUp(options?: FakeSlackOptions) {
  const slack = await startFakeSlack({ patienceMs: PATIENCE_MS, ...options });
  onTestFinished(slack.close);
  const quiet = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true, logLevel: LogLevel.ERROR };
  const clientOptions = { slackApiUrl: slack.apiUrl, ...quiet };
  const [ops, alice] = [slack.addChannel('ops'), slack.addPerson('alice')];
  return { slack, clientOptions, ops, alice, web: new WebClient(slack.botToken, clientOptions) };
}

async function withBolt(transport: string, options?: FakeSlackOptions) {
  const world = await setUp(options);
  const { slack, clientOptions } = world;
  const { botToken: token, signingSecret, appToken } = slack;
  const socketMode = transport === 'socket';
  const app = new App({
    token,
    clientOptions,
    logLevel: LogLevel.ERROR,
    ...(socketMode ? { socketMode, appToken } : { signingSecret }),
  });
  const server: any = await app.start({ port: 0, host: '127.0.0.1' });
  if (!socketMode) slack.deliverTo(`http://127.0.0.1:${server.address().port}/slack/events`);
  onTestFinished(async () => void (await app.stop()));
  return { ...world, app };
}

describe.each(['http', 'socket'])('the fake Slack with Bolt over %s', (transport) => {
  it('carries a command, a modal with errors, and a press', async () => {
    const { slack, app, web, ops, alice } = await withBolt(transport);
    app.command('/runbook', async ({ ack, command }) => {
      await web.views.open({ trigger_id: command.trigger_id, view: form });
      await ack(`You typed ${command.text}`);
    });
    app.options('it', ({ ack }) => ack({ options: [{ text: plain('restart'), value: 'r' }] }));
    app.view('form', async ({ ack, view }) => {
      if (view.state.values.Host!.it!.value === '?')
        return ack({ response_action: 'errors', errors: { Host: 'No.' } });
      await web.chat.postMessage({ channel: ops.id, text: 'Waiting', blocks: [approve] });
      await ack();
    });
    app.action('ok', async ({ ack, body, respond }: any) => {
      await web.chat.update({ channel: ops.id, ts: body.message.ts, text: 'Done', parse: 'none' });
      await respond({ text: 'Thanks', replace_original: false });
      await ack();
    });

    await alice.command('/runbook a<b', ops);
    await expect(alice.submit()).rejects.toThrow('without "Runbook"');
    expect((await alice.submit({ Runbook: 'restart', Host: '?' })).errors).toEqual({ Host: 'No.' });
    await alice.submit({ Host: 'web-1' });
    expect(alice.modal()).toBeUndefined();
    const card = slack.messages(ops)[0]!;
    await alice.press(card, 'Approve');
    await expect(alice.press(card, 'Approve')).rejects.toThrow('Found 0');
    await alice.pressStale(card, 'Approve');
    expect(alice.ephemerals().map(visibleText)).toEqual(['You typed a<b', 'Thanks', 'Thanks']);
    expect(slack.violations).toEqual([]);
  });

  it('delivers events, again if asked', async () => {
    const { slack, app, web, ops, alice } = await withBolt(transport);
    const heard: string[] = [];
    app.event('app_mention', async ({ body }) => void heard.push(body.event_id));
    app.event('app_home_opened', async ({ event }) => {
      await web.views.publish({ user_id: event.user, view: { type: 'home', blocks: [section('Hi')] } });
    });
    await slack.redeliver(await alice.mention('help', { channel: ops }), 2);
    await alice.openHome();
    await expect.poll(alice.home).toBeDefined();
    expect(heard).toEqual([heard[0], heard[0], heard[0]]);
  });
});

describe('the fake Slack', () => {
  it('lets a dropped socket reconnect', async () => {
    const { slack } = await withBolt('socket');
    slack.dropSockets();
    expect(slack.openSockets()).toBe(0);
    await expect.poll(slack.openSockets).toBe(1);
  });

  it('limits rates and the life of a trigger on the given clock', async () => {
    let now = 1e12;
    const { slack, app, web, ops, alice } = await withBolt('http', { clock: () => now });
    app.command('/runbook', ({ ack }) => ack());
    const { trigger_id } = (await alice.command('/runbook', ops)).payload;
    const post = () => web.chat.postMessage({ channel: ops.id, text: 'x' });
    await Promise.all(Array.from({ length: 5 }, post));
    await expect(post()).rejects.toMatchObject({ retryAfter: 5 });
    now += 5000;
    await post();
    await expect(web.views.open({ trigger_id, view: form })).rejects.toThrow('expired_trigger_id');
    expect(slack.violations).toHaveLength(2);
  });

  it('counts a missing scope as a violation, and ordinary errors and faults as none', async () => {
    const { slack, web, ops, alice } = await setUp({ scopes: ['chat:write'] });
    const post = (channel: string) => web.chat.postMessage({ channel, text: 'x' });
    await expect(post(slack.addChannel('a', { botIsMember: false }).id)).rejects.toThrow('not_in_channel');
    slack.failNext('chat.postMessage', 500);
    slack.failNext('chat.postMessage', 'lose-reply');
    await expect(post(ops.id)).rejects.toThrow('500');
    await expect(post(ops.id)).rejects.toThrow();
    expect([slack.messages(ops).length, slack.violations]).toEqual([1, []]);
    await expect(web.users.info({ user: alice.id })).rejects.toThrow('missing_scope');
    expect(slack.violations).toHaveLength(1);
  });

  it('tells the bot of an invitation and of its own join', async () => {
    const { slack, app, web, alice } = await withBolt('http');
    const joined: string[] = [];
    app.event('member_joined_channel', async ({ event }) => void joined.push(event.channel));
    const secret = slack.addChannel('secret', { private: true, botIsMember: false });
    const open = slack.addChannel('open', { botIsMember: false });
    await expect(web.conversations.join({ channel: secret.id })).rejects.toThrow('channel_not_found');
    await alice.inviteBot(secret);
    await web.conversations.join({ channel: open.id });
    await expect.poll(() => joined).toEqual([secret.id, open.id]);
  });

  it('allows a response URL five uses, and signs forgeries wrongly', async () => {
    const { slack, app, ops, alice } = await withBolt('http');
    app.command('/runbook', async ({ ack, respond }) => {
      await Promise.allSettled(Array.from({ length: 6 }, () => respond('x')));
      await ack();
    });
    expect((await alice.command('/runbook', ops, { signingSecret: 'wrong' })).status).toBe(401);
    await alice.command('/runbook', ops);
    expect(alice.ephemerals()).toHaveLength(5);
    expect(slack.violations).toEqual([expect.stringContaining('used_url')]);
  });

  it('hangs or is down until it recovers', async () => {
    const { slack, web, alice } = await setUp();
    const post = () => web.chat.postMessage({ channel: alice.id, text: 'x' });
    slack.failNext('chat.postMessage', 'hang');
    const hanging = post().catch(() => 'dropped');
    await expect.poll(() => slack.calls()).toHaveLength(1);
    slack.outage();
    await expect(post()).rejects.toThrow('503');
    slack.recover();
    await post();
    expect([await hanging, alice.dms().length]).toEqual(['dropped', 1]);
  });

  it('keeps metadata and files', async () => {
    const { slack, web, ops } = await setUp();
    const metadata = { event_type: 'run_card', event_payload: { run: 1 } };
    const { ts } = await web.chat.postMessage({ channel: ops.id, text: 'x', metadata });
    await web.filesUploadV2({ channel_id: ops.id, thread_ts: ts!, filename: 'out.txt', content: '出力\r\n' });
    const { messages } = await web.conversations.history({ channel: ops.id, include_all_metadata: true });
    expect(messages).toMatchObject([{ metadata, reply_count: 1 }]);
    expect(slack.files()).toMatchObject([{ content: '出力\r\n', thread_ts: ts }]);
  });

  it.each([
    ['51 blocks', Array(51).fill({ type: 'divider' })],
    ['an empty section', [section('')]],
    ['a long section', [section('x'.repeat(3001))]],
    ['too much in total', Array(5).fill(section('x'.repeat(3000)))],
    ['mrkdwn without verbatim', [{ type: 'section', text: { type: 'mrkdwn', text: 'x' } }]],
    ['a repeated action id', [{ ...approve, elements: [...approve.elements, ...approve.elements] }]],
    ['empty rich text', [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements: [] }] }]],
  ])('finds %s', (_, blocks) => expect(blockKitViolations(blocks, 'message')).toHaveLength(1));

  it('tells who is pinged', () => {
    expect(pings({ text: '<!here>', blocks: [section('<@U1> &lt;!channel&gt; @everyone')] })).toEqual([
      'here',
      'U1',
    ]);
  });
});
