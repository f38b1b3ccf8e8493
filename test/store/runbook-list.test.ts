import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { startBot } from '../support/bot.ts';

test('a list shows at once what another process has changed since it was last read', async () => {
  const writer = await startBot();
  onTestFinished(writer.stop);
  const reader = await startBot({ mongodbUri: writer.mongodbUri });
  onTestFinished(reader.stop);
  const list = async () => (await ok(reader.admin.get('runbooks'))).items;
  const steps = [{ name: 'note', type: 'set', vars: { done: true } }];
  expect(await list()).toEqual([]);

  for (const name of ['b', 'a']) await writer.addRunbook({ name, steps });
  expect(await list()).toMatchObject([{ slug: 'a' }, { slug: 'b' }]);

  await writer.admin.start('a');
  await expect.poll(list).toMatchObject([{ figures: { runs: 1 } }, {}]);
  await ok(writer.admin.put('runbooks/a', { name: 'Renamed', steps }));
  await ok(writer.admin.put('runbooks/b/status', { status: 'disabled' }));
  expect(await list()).toMatchObject([{ name: 'Renamed' }, { status: 'disabled' }]);

  await ok(writer.admin.delete('runbooks/b'));
  expect(await list()).toMatchObject([{ slug: 'a' }]);
});
