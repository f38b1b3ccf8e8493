import { once } from 'node:events';
import { createServer } from 'node:net';
import { WebClient } from '@slack/web-api';
import { createEmulator } from 'emulate';
import { expect, onTestFinished, test } from 'vitest';
import { createSlack } from '../../src/chat/slack/index.ts';
import { createLog } from '../../src/core/log.ts';
import { card, scopes } from '../chat/slack/harness.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as any;
  await once(server.close(), 'close');
  return port;
}

test("the transport works against emulate's Slack with the manifest's scopes", async () => {
  const botToken = 'xoxb-test';
  const seed = {
    strict_scopes: true,
    users: [{ name: 'bot' }, { name: 'alice', email: 'alice@example.com' }],
    channels: [{ name: 'ops' }],
    tokens: [{ token: botToken, user: 'bot', scopes }],
  };
  const emulator = await createEmulator({ service: 'slack', port: await freePort(), seed: { slack: seed } });
  onTestFinished(() => emulator.close());
  const apiUrl = `${emulator.url}/api/`;
  const settings = { botToken, apiUrl, signingSecret: 'unused' };
  const surface = createSlack({
    settings,
    chat: {} as any,
    locale: 'en',
    log: createLog('warn'),
    clock: Date.now,
  });
  await surface.start();
  onTestFinished(surface.stop);
  const { transport } = surface;

  const since = Date.now();
  const root = await transport.post({ channel: '#ops' }, card('Running'), 'root');
  const reply = await transport.post({ under: root }, card('Failed'), 'reply');
  const direct = await transport.post({ person: 'alice@example.com' }, card('Approve?'), 'direct');
  await transport.update(root, card('Done'));

  expect(await transport.find!({ channel: '#ops' }, 'root', since)).toEqual(root);
  expect(await transport.find!({ under: root }, 'reply', since)).toEqual(reply);
  expect(await transport.find!({ person: 'alice@example.com' }, 'direct', since)).toEqual(direct);
  const web = new WebClient(botToken, { slackApiUrl: apiUrl, retryConfig: { retries: 0 } });
  const { messages } = await web.conversations.replies({ channel: root.channel, ts: root.id });
  expect(messages!.map(({ text }) => text)).toEqual(['Done', 'Failed']);
  await expect(transport.update({ ...root, id: '1.000001' }, card('Gone'))).rejects.toMatchObject({
    fault: 'gone',
  });
});
