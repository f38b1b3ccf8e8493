import { expect, test } from 'vitest';
import { collection, eventually, SHORT_LEASE, setUp, UNKNOWN } from './stage.ts';

test('a process that was frozen past its lease sends nothing and changes nothing on waking', async () => {
  const stage = await setUp({ timing: { ...SHORT_LEASE, grace: 50 } });
  const { get, post, command, bot, target, sent, add, untilFirstOf } = stage;
  await stage.connectAws();
  await add([post('unsent')], { name: 'unsent' });
  await add([get('answered'), post('next')], { name: 'answered' });
  await add([command('late')], { name: 'command' });
  target.on('/answered', { body: 'stale' }, { body: 'fresh' });
  // It doesn't watch the journal, so on waking only its lease holds it back.
  const child = await stage.handToProcess({ ...SHORT_LEASE, tail: 600_000 });
  await child.strand({ unsent: 'before_request', answered: 'before_outcome', command: 'receipt_kept' });
  child.freeze();

  await bot.restart();
  await eventually(() => stage.ssm.calls).toContain('ListCommands');
  const runs = [await untilFirstOf('unsent', UNKNOWN), await untilFirstOf('answered', 'completed')];
  // The search for the command goes on here. Were this process to stall, the other would rightly take it over.
  await collection(bot, 'agendaJobs').updateOne({ name: 'sweep' }, { $set: { disabled: true } });
  const entries = await collection(bot, 'journal').countDocuments();

  child.release();
  child.thaw();
  await child.api.until(runs[1], { steps: [{ output: { body: 'fresh' } }, {}] });
  await child.stop();
  expect([sent('unsent'), sent('next'), stage.ssm.commands.length]).toEqual([0, 1, 0]);
  expect(await collection(bot, 'journal').countDocuments()).toBe(entries);
});
