import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Reply, Speaker } from '../../../src/chat/contract.ts';
import { type ChatOptions, createChat } from '../../../src/chat/index.ts';
import { createChatNotes } from '../../../src/store/chat-notes.ts';
import { type Block, CARD_LIMITS, type Card, type Span } from '../../../src/views/card.ts';
import { lengthOf } from '../../../src/views/fit.ts';
import { type HttpTarget, startHttpTarget } from '../../fakes/http-target.ts';
import { ok } from '../../support/api-client.ts';
import { type Bot, startBot } from '../../support/bot.ts';

export const CHANNEL = { service: 'slack', id: 'C1' } as const;
export const PATIENTLY = { timeout: 20_000, interval: 20 };

/** `Chat` on the real services and runner, with a member of each role. A run's thread has the run's id. */
export function useRoom() {
  const room = {
    bot: undefined as unknown as Bot,
    target: undefined as unknown as HttpTarget,
    errors: [] as string[],

    /** A new `Chat` each time, so nothing can rest on one process's memory. */
    chat: (changed: Partial<ChatOptions> = {}) =>
      createChat({
        services: room.bot.app.services,
        delivery: {
          runOfThread: async (_, thread) => thread,
          linkToRun: async (id) => `https://chat.example.com/${id}`,
        },
        notes: createChatNotes(room.bot.app.database),
        urlOf: ({ id }) => `https://bot.example.com/runs/${id}`,
        locale: 'en',
        log: pino({ level: 'error' }, { write: (line) => void room.errors.push(line) }),
        clock: room.bot.clock,
        ...changed,
      }),

    person(name: string) {
      const speaker = (more: Partial<Speaker> = {}): Speaker => ({
        email: `${name}@example.com`,
        id: name,
        channel: CHANNEL,
        eventId: randomUUID(),
        ...more,
      });
      return {
        speaker,
        say: (text: string, more?: Partial<Speaker>) => room.chat().say(text, speaker(more)),
        press: (on: Reply | Card, label: string) => room.chat().press(pressOf(on, label), {}, speaker()),
        submit: (reply: Reply, values: Record<string, string>) =>
          room.chat().press(formOf(reply).submit.press, values, speaker()),
        home: () => room.chat().home(speaker()),
        search: (query: string) => room.chat().search(query, speaker()),
      };
    },

    add: (steps: object[], more: object = {}) =>
      room.bot.addRunbook({ name: `book-${randomUUID().slice(0, 8)}`, steps, ...more }),

    /** Starts a new runbook as the admin, and waits until the run has this status, in lists too. */
    async runUntil(status: string, steps: object[], more?: object) {
      const slug = await room.add(steps, more);
      const run = await room.bot.admin.until(await room.bot.admin.start(slug), status);
      await expect.poll(() => room.runsOf(slug), PATIENTLY).toMatchObject([{ status }]);
      return run;
    },

    runsOf: async (slug: string) => (await ok(room.bot.admin.get(`runs?runbook=${slug}`))).items,

    async headerOf(id: string) {
      const { callers, runs } = room.bot.app.services;
      return (await runs.get(await callers.identify(room.person('admin').speaker(), 'slack'), id)).run.header;
    },

    /** A step that fails every time. */
    failing(name: string, body = 'broken') {
      const path = `/${randomUUID()}`;
      room.target.on(path, { status: 500, body });
      return { step: { name, type: 'http', url: room.target.origin + path }, path };
    },
  };

  beforeAll(async () => {
    room.target = await startHttpTarget();
    room.bot = await startBot({ env: { RUNBOOK_HTTP_ALLOW: room.target.origin } });

    for (const role of ['editor', 'worker', 'viewer'] as const) await room.bot.member(role);
  });
  afterAll(async () => {
    await room.target.close();
    await room.bot.stop();
    expect(room.errors).toEqual([]);
  });
  return room;
}

export function formOf(reply: Reply) {
  if (reply.kind !== 'form') throw new Error(`Not a form: ${JSON.stringify(reply)}`);
  return reply.form;
}

export function cardOf(shown: Reply | Card): Card {
  if (!('blocks' in shown || 'card' in shown)) throw new Error(`Not a card: ${JSON.stringify(shown)}`);
  const card = 'card' in shown ? shown.card : shown;
  expect(card.blocks.length).toBeLessThanOrEqual(CARD_LIMITS.blocks);
  expect(card.blocks.reduce((sum, block) => sum + lengthOf(block), 0)).toBeLessThanOrEqual(
    CARD_LIMITS.characters,
  );
  return card;
}

export function buttonsOf(shown: Reply | Card) {
  return cardOf(shown).blocks.flatMap((block) => (block.type === 'buttons' ? block.buttons : []));
}

export function labelsOf(shown: Reply | Card) {
  return buttonsOf(shown).map(({ label }) => label);
}

export function textOf(shown: Reply | Card) {
  return cardOf(shown).blocks.map(blockText).join('\n');
}

function pressOf(shown: Reply | Card, label: string) {
  const button = buttonsOf(shown).find((candidate) => candidate.label === label);
  if (!button || !('press' in button)) throw new Error(`No button "${label}" in: ${textOf(shown)}`);
  expect(button.press.length).toBeLessThanOrEqual(1000);
  return button.press;
}

function blockText(block: Block): string {
  if (block.type === 'text') return spansText(block.spans);
  if (block.type === 'facts')
    return block.facts.map(({ label, value }) => `${label}: ${spansText(value)}`).join('\n');
  return 'text' in block ? block.text : '';
}

function spansText(spans: Span[]): string {
  return spans
    .map((span) => (typeof span === 'string' ? span : 'text' in span ? span.text : Object.values(span)[0]))
    .join('');
}
