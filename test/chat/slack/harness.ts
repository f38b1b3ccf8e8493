import { once } from 'node:events';
import express from 'express';
import { pino } from 'pino';
import { expect, onTestFinished, vi } from 'vitest';
import type { Chat, Reply } from '../../../src/chat/contract.ts';
import { createSlack } from '../../../src/chat/slack/index.ts';
import { slackManifest } from '../../../src/chat/slack/manifest.ts';
import type { Block, Card, Field } from '../../../src/views/card.ts';
import { startFakeSlack, visibleText } from '../../fakes/slack/index.ts';
import { ANSWER_WITHIN_MS, PATIENCE_MS } from '../../support/unhurried.ts';

export const WAYS = ['http', 'socket'];
export const scopes = (slackManifest({ socketMode: true }) as any).oauth_config.scopes.bot;

export const card = (text: string, ...more: Block[]): Card => ({
  summary: text,
  tone: 'neutral',
  blocks: [{ type: 'text', spans: [text] }, ...more],
});
export const button = (label: string): Block => ({
  type: 'buttons',
  buttons: [{ label, press: `do ${label}` }],
});
export const says = (text: string, ...more: Block[]): Reply => ({ kind: 'card', card: card(text, ...more) });
export const form = (...fields: Field[]): Reply => ({
  kind: 'form',
  form: { title: 'Restart', blocks: [], fields, submit: { label: 'Start', press: 'start' } },
});
export const soon = <Value>(read: () => Value) => expect.poll(read, { interval: 10 });
export const seenBy = (person) => soon(() => person.ephemerals().map(visibleText));

/** The surface, not yet started, on a fake that grants the manifest's scopes and no more. */
export async function prepare(way = 'http', overrides = {}, answerWithinMs = ANSWER_WITHIN_MS) {
  let now = Date.now();
  const clock = () => now;
  const slack = await startFakeSlack({ scopes, clock, patienceMs: PATIENCE_MS });
  const chat = {
    say: vi.fn<Chat['say']>(async (text) => says(`heard ${text}`)),
    press: vi.fn<Chat['press']>(async (press) => says(`did ${press}`)),
    search: vi.fn<Chat['search']>(async () => []),
    noteChannel: vi.fn<Chat['noteChannel']>(async () => undefined),
    home: vi.fn<Chat['home']>(async () => card('Nothing waits')),
  };
  const logged: any[] = [];
  const log = pino({ level: 'trace' }, { write: (line) => void logged.push(JSON.parse(line)) });
  const { botToken, apiUrl, appToken, signingSecret } = slack;
  const settings = { botToken, apiUrl, ...(way === 'http' ? { signingSecret } : { appToken }), ...overrides };
  const surface = createSlack({ settings, chat, locale: 'en', log, clock, answerWithinMs });
  const server = surface.router && express().use(surface.router).listen(0, '127.0.0.1');
  if (server) {
    await once(server, 'listening');
    slack.deliverTo(`http://127.0.0.1:${(server.address() as any).port}/slack/events`);
  }
  onTestFinished(async () => {
    slack.recover();
    await surface.stop();
    server?.close().closeAllConnections();
    await slack.close();
    expect(slack.violations).toEqual([]);
    expect(logged.filter(({ msg }) => msg.includes('could not be handled'))).toEqual([]);
  });
  const [ops, alice] = [slack.addChannel('ops'), slack.addPerson('alice')];
  const pass = (ms: number) => {
    now += ms;
  };
  return { slack, surface, transport: surface.transport, chat, logged, ops, alice, clock, pass };
}

export async function start(way = 'http', answerWithinMs?: number) {
  const world = await prepare(way, {}, answerWithinMs);
  await world.surface.start();
  return world;
}
