import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { APPROVAL, call, SET, useTeam } from './support.ts';

const { team, active, draft, save } = useTeam();

async function versionsKeptAfter(duration: string) {
  await team.bot.advance(duration);
  await team.bot.app.runner.removeOldRuns();
  const found = await team.bot.app.database.db.collection('runbook_versions').find().toArray();
  return found.map(({ value, version }) => `${JSON.parse(value).name}@${version}`).sort();
}

test("a deleted runbook's versions go with the history, but for those that a kept run pins", async () => {
  const [living, unused, callee] = [await draft([SET]), await draft([SET]), await active([SET])];
  const caller = await active([call(callee), APPROVAL]);
  const run = await team.admin.start(caller);
  await team.admin.until(run, 'awaiting_approval');
  for (const slug of [living, callee]) await ok(save(team.admin, slug, [SET], { description: 'Edited.' }));
  for (const slug of [caller, callee])
    await ok(team.admin.put(`runbooks/${slug}/status`, { status: 'disabled' }));
  for (const slug of [unused, caller, callee]) await ok(team.admin.delete(`runbooks/${slug}`));

  expect(await versionsKeptAfter('89d')).toHaveLength(6);
  const history = [`${living}@1`, `${living}@2`];
  expect(await versionsKeptAfter('2d')).toEqual([...history, `${callee}@1`, `${caller}@1`]);
  await ok(team.admin.act(run, 'approve'));
  await expect.poll(async () => (await ok(team.admin.get('runs?status=completed'))).items).toHaveLength(2);
  expect(await versionsKeptAfter('91d')).toEqual(history);
  expect(await team.bot.app.database.db.collection('deleted_runbooks').countDocuments()).toBe(0);
});
