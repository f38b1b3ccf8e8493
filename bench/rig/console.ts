import { randomUUID } from 'node:crypto';
import type { Bot } from './bot.ts';
import { createClient } from './client.ts';
import type { Rig } from './rig.ts';

/** Signs the admin in, and gives the session's cookie. */
export async function signIn(bot: Bot): Promise<string> {
  const reply = await fetch(`${bot.url}/api/v1/session`, {
    method: 'POST',
    headers: { origin: bot.url },
    body: JSON.stringify({ token: new URL(await bot.signInLink()).hash.slice(1) }),
  });
  return reply.headers.getSetCookie()[0]!.split(';')[0]!;
}

/** Gives a function that types words in the console, and resolves with the answer. */
export async function openConsole(rig: Rig, bot: Bot) {
  const client = createClient(rig, bot.url, '/console/default', {
    cookie: await signIn(bot),
    origin: bot.url,
  });
  return (text: string) => client.post('words', { text, eventId: randomUUID() });
}
