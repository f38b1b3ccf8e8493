import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import type { Bot } from '../support/bot.ts';
import { botForTest, consoleOf, OFTEN, runsOf, settled, twoBots } from './support.ts';

const schedule = (cron: string, more = {}) => ({ type: 'schedule', cron, runbook: 'note', ...more });
/** In a year that is always ahead, and whose calendar is that of 2027. */
const moveTo = (bots: readonly Bot[], time: string) =>
  Promise.all(bots.map((bot) => bot.advance((Date.parse(`2077-${time}Z`) - bot.clock()) / 1000)));

test.each([
  ['skips', '30 2 * * *', '03-14', ['03-14T07:30', '03-15T06:30', '03-16T06:30']],
  ['repeats', '30 1 * * *', '11-07', ['11-07T05:30', '11-08T06:30', '11-09T06:30']],
])('a time that daylight saving %s runs once, with two processes', async (_, cron, day, times) => {
  const bots = await twoBots();
  const [bot] = bots;
  await moveTo(bots, `${day}T04:00:00`);
  const saved = await ok(bot.admin.put('triggers/nightly', schedule(cron, { timezone: 'America/New_York' })));
  expect(saved.next_times).toEqual(times.map((time) => `2077-${time}:00.000Z`));
  for (const hour of [5, 6, 7, 8])
    for (const minute of ['10', '31']) await moveTo(bots, `${day}T0${hour}:${minute}:00`);

  const { history } = await settled(bot, 'nightly', { started: 1 });
  expect(await runsOf(bot)).toHaveLength(1);
  const run = await bot.admin.until(history[0].run, 'completed');
  expect(run.trigger).toEqual({ type: 'schedule', scheduled_for: saved.next_times[0] });
  await expect
    .poll(async () => (await ok(bot.admin.get('triggers/nightly'))).history[0].run.status, OFTEN)
    .toBe('completed');
});

test('a schedule that is disabled, edited or deleted just before its tick does not fire', async () => {
  const bot = await botForTest();
  await moveTo([bot], '06-01T11:55:00');
  for (const name of ['disabled', 'edited', 'deleted', 'kept'])
    await ok(bot.admin.put(`triggers/${name}`, schedule('0 12 * * *')));
  await ok(bot.admin.put('triggers/disabled', schedule('0 12 * * *', { enabled: false })));
  await ok(bot.admin.put('triggers/edited', schedule('0 13 * * *')));
  await ok(bot.admin.delete('triggers/deleted'));
  await moveTo([bot], '06-01T12:00:01');
  await settled(bot, 'kept', { started: 1 });
  expect(await runsOf(bot)).toHaveLength(1);
});

test('missed ticks run once, and one over an hour old is reported instead', async () => {
  const bot = await botForTest();
  await moveTo([bot], '06-01T11:55:00');
  await ok(bot.admin.put('triggers/often', schedule('*/10 * * * *')));
  await ok(bot.admin.put('triggers/noon', schedule('0 12 * * *', { channel: '#ops' })));
  await ok(bot.admin.put('triggers/late', schedule('0 14 * * *')));
  await moveTo([bot], '06-01T14:45:00');

  expect((await settled(bot, 'often', { missed: 1, started: 1 })).history[0].at).toBe(
    '2077-06-01T14:40:00.000Z',
  );
  await settled(bot, 'late', { started: 1 });
  await settled(bot, 'noon', { missed: 1 });
  const { text } = await (await consoleOf(bot)).sees('"noon" started nothing');
  expect(text).toContain('by hand');
  expect(text).not.toContain('12:00:00.000Z');
});
