import { pino } from 'pino';
import { identify } from '../../../src/api/identity.ts';
import { createHttpApp } from '../../../src/api/index.ts';
import { listen } from '../../../src/api/server.ts';
import { webRouter } from '../../../src/api/web.ts';
import { createConsole } from '../../../src/chat/console/index.ts';
import type { Chat, Reply, Speaker } from '../../../src/chat/contract.ts';
import { createConsoleMessages } from '../../../src/store/console-messages.ts';
import type { Button, Card, Form } from '../../../src/views/card.ts';
import { ADMIN, type Bot } from '../../support/bot.ts';
import { signInToConsole } from '../../support/console-client.ts';
import { openTestDatabase } from '../../support/database.ts';

export const card = (text: string, ...buttons: Button[]): Card => ({
  summary: text,
  tone: 'neutral',
  blocks: [
    { type: 'text', spans: [text] },
    { type: 'buttons', buttons },
  ],
});

export const form = (error?: string): Form => ({
  title: 'Restart',
  blocks: [],
  fields: [{ type: 'text', name: 'host', label: 'Host', required: true, error }],
  submit: { label: 'Start', press: 'submit' },
});

export type ScriptedConsole = Awaited<ReturnType<typeof startConsole>>;

/** One more process on the bot's database: the console and the web app, in front of a chat that follows a script. */
export async function startConsole(bot: Bot, { port = 0 } = {}) {
  const { services } = bot.app;
  const script = new Map<string, Reply>();
  const heard: { input: string; values?: object; speaker: Speaker }[] = [];
  async function reply(input: string, speaker: Speaker, values?: object): Promise<Reply> {
    heard.push({ input, values, speaker });
    return script.get(input) ?? { kind: 'none' };
  }
  const chat: Chat = {
    say: reply,
    press: (press, values, speaker) => reply(press, speaker, values),
    search: async (query) =>
      [{ label: 'Say hello', value: 'hello' }].filter(({ value }) => value.startsWith(query)),
    home: async () => card('Home'),
  };

  const database = await openTestDatabase(bot.mongodbUri);
  const server = await listen('127.0.0.1', port);
  const api = { services, publicUrl: server.url, locale: 'en' as const };
  const surface = createConsole({
    ...api,
    chat,
    messages: createConsoleMessages(database),
    identify: identify(api),
    callers: services.callers,
    hasProject: async (name) => ['default', 'payments'].includes(name),
    retentionDays: 90,
    clock: Date.now,
  });
  const log = pino({ level: 'error' }, { write: (line) => void bot.errors.push(line) });
  server.serve(
    createHttpApp({ ...api, log, routers: [surface.router!, webRouter()], isReady: async () => true }),
  );

  const link = async (email = ADMIN) =>
    (await services.operator.signInLink(email, 'default')).replace(bot.url, server.url);
  return {
    url: server.url,
    transport: surface.transport,
    database,
    script,
    heard,
    link,
    post: (text: string, ...buttons: Button[]) =>
      surface.transport.post({ channel: 'default' }, card(text, ...buttons), text),
    signIn: async (email = ADMIN, options = {}) =>
      signInToConsole(() => server.url, await link(email), options),
    async stop() {
      await Promise.all([server.close(), surface.stop()]);
      await database.close();
    },
  };
}
