import { expect, onTestFinished } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot, type BotOptions, startBot } from '../support/bot.ts';
import { signInToConsole } from '../support/console-client.ts';

export const SECRET = 'a secret that is long enough';
export const OFTEN = { interval: 25 };

export const NOTE = {
  name: 'Note',
  description: 'Notes a subject down.',
  inputs: { subject: { default: 'nothing' } },
  steps: [{ name: 'note', type: 'set', vars: { subject: '{{ inputs.subject }}' } }],
};

/** A bot that stops with the test. Alone on its database, it has the runbook `note`. */
export async function botForTest(options: BotOptions = {}) {
  const bot = await startBot(options);
  onTestFinished(bot.stop);
  if (!options.mongodbUri) await bot.addRunbook(NOTE);
  return bot;
}

export async function twoBots(options: BotOptions = {}) {
  const first = await botForTest(options);
  return [first, await botForTest({ ...options, mongodbUri: first.mongodbUri })] as const;
}

export const alertTrigger = (more = {}) => ({
  type: 'alert',
  source: 'alertmanager',
  secret: SECRET,
  runbook: 'note',
  ...more,
});

export const firing = (fingerprint: string, more = {}) => ({
  status: 'firing',
  labels: { alertname: 'DiskFull', severity: 'critical', host: fingerprint },
  annotations: { summary: 'The disk is full' },
  startsAt: '2027-01-01T00:00:00Z',
  fingerprint,
  ...more,
});

export const send = (bot: Bot, name: string, body: unknown) =>
  bot.withToken(SECRET).post(`hooks/${name}`, body);

export const runsOf = async (bot: Bot) => (await ok(bot.admin.get('runs?limit=500'))).items;

/** The trigger, once all that it has stored is decided and the counts are these. */
export async function settled(bot: Bot, name: string, counts: object) {
  const read = () => ok(bot.admin.get(`triggers/${name}`));
  await expect.poll(async () => (await read()).counts, OFTEN).toEqual(counts);
  return read();
}

export async function consoleOf(bot: Bot, email = ADMIN) {
  const link = await bot.app.services.signIns.link({
    actor: { kind: 'person', id: email },
    surface: 'web',
    project: 'default',
  });
  return signInToConsole(() => bot.url, link);
}
