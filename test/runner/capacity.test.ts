import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';
import { APPROVAL, collection, eventually, setUp } from './stage.ts';

const CAPACITY = 1000;

test('a burst past capacity queues, the bot still answers, and nothing is lost or sent twice', async () => {
  const { bot, api, add, post, sent, target } = await setUp({
    timing: { sweep: 30_000, deadAfter: 60_000, tail: 250 },
  });
  const burst = target.hold('/burst');
  const slug = await add([post('burst', { body: '{{ run.id }}', timeout: 300 })]);
  const gated = await api.start(await add([APPROVAL, post('gated')]));

  // Not over HTTP, to spare a thousand more sockets.
  const caller = { project: 'default', actor: { kind: 'person', id: ADMIN }, surface: 'api' } as const;
  const start = () => bot.app.services.runs.start(caller, slug, { mode: 'live' });
  await Promise.all(Array.from({ length: CAPACITY + 20 }, start));
  await eventually(() => sent('burst')).toBe(CAPACITY);
  await ok(api.act(gated, 'approve'));
  expect([sent('burst'), sent('gated')]).toEqual([CAPACITY, 0]);

  burst.release();
  await eventually(() => collection(bot, 'runs').countDocuments({ status: 'completed' })).toBe(CAPACITY + 21);
  expect(new Set(target.requestsTo('/burst').map(({ body }) => body)).size).toBe(CAPACITY + 20);
  expect([sent('burst'), sent('gated')]).toEqual([CAPACITY + 20, 1]);
});
