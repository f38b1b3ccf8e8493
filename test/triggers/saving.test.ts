import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { alertTrigger, botForTest, firing, NOTE, runsOf, SECRET, send, settled } from './support.ts';

test('saving names every problem at once, and stores nothing', async () => {
  const bot = await botForTest();
  await bot.addRunbook({ ...NOTE, name: 'Strict', inputs: { subject: {} } });
  const faults = async (path: string, body: object) => {
    const reply = await bot.admin.put(path, body);
    expect(reply.status).toBe(422);
    return reply.body.errors.map(({ path }) => path).sort();
  };
  const schedule = { type: 'schedule', runbook: 'note' };

  expect(
    await faults('triggers/t', {
      ...schedule,
      cron: '61 * * * *',
      timezone: 'Asia/Tokio',
      runbook: 'strict',
      inputs: { host: 'a' },
      anounce: 1,
    }),
  ).toEqual(['anounce', 'cron', 'inputs.host', 'inputs.subject', 'timezone']);
  for (const cron of ['0 30 2 * * *', '30 2 ? * 2-6 *', '0 30 2 ? * 2-6 *'])
    expect((await bot.admin.put('triggers/t', { ...schedule, cron })).body.errors).toMatchObject([
      { path: 'cron', message: expect.stringContaining('seconds at the start or the year at the end') },
    ]);
  for (const cron of ['0 0 31 2 *', '@reboot', '@every 5m', 'CRON_TZ=Asia/Tokyo 0 9 * * *', 'daily', ''])
    expect(await faults('triggers/t', { ...schedule, cron })).toEqual(['cron']);
  expect(
    await faults(
      'triggers/t',
      alertTrigger({ secret: undefined, when: 'a ==', agent: 'x', inputs: { subject: '{{ alert.name }}' } }),
    ),
  ).toEqual(['agent', 'inputs.subject', 'secret', 'when']);
  expect(
    await faults('triggers/t', {
      type: 'incident_channel',
      pattern: '^inc-.*',
      runbook: 'nte',
      channel: 'slack:#',
    }),
  ).toEqual(['channel', 'pattern', 'runbook']);
  expect(await faults('triggers/t', { type: 'incident_channel', pattern: 'inc-*', agent: 'nobody' })).toEqual(
    ['agent'],
  );
  expect(await faults('agents/a', { runbooks: ['note', 'nte'], webhook_url: 'https://example.com' })).toEqual(
    ['runbooks[1]', 'secret'],
  );
  expect((await ok(bot.admin.get('triggers'))).items).toEqual([]);
});

test('a channel on a service that is not set up gets a warning', async () => {
  const bot = await botForTest();
  for (const [path, body] of [
    ['triggers/disk', alertTrigger()],
    ['agents/helper', {}],
  ] as const) {
    const { warnings } = await ok(bot.admin.put(path, { ...body, channel: 'CDKJHFTUV' }));
    expect(warnings).toMatchObject([{ path: 'channel', message: expect.stringContaining('on slack') }]);
  }
});

test('a secret is stored encrypted, is never read back, and outlasts a save without it', async () => {
  const bot = await botForTest();
  const saved = await ok(bot.admin.put('triggers/disk', alertTrigger()));
  await ok(bot.admin.put('triggers/disk', alertTrigger({ secret: undefined, cooldown: '5m' })));

  const stored = await bot.app.database.connection.collection('triggers').find().toArray();
  const shown = await Promise.all(
    ['triggers', 'triggers/disk', 'audit'].map((path) => ok(bot.admin.get(path))),
  );
  expect(JSON.stringify([saved, stored, shown])).not.toContain(SECRET);
  expect(saved.hook_url).toBe(`${bot.url}/api/v1/projects/default/hooks/disk`);
  expect((await send(bot, 'disk', { alerts: [] })).status).toBe(202);
  expect((await ok(bot.admin.get('triggers?runbook=note'))).items).toMatchObject([
    { name: 'disk', cooldown: 300 },
  ]);
  expect((await ok(bot.admin.get('triggers?runbook=other'))).items).toEqual([]);
});

test("an editor's trigger stops when its runbook comes to reach an approved connection", async () => {
  const bot = await botForTest();
  const [editor, worker] = [await bot.member('editor'), await bot.member('worker')];
  const connection = { type: 'aws', region: 'eu-west-1', actions: ['rds:Describe*'] };
  await ok(bot.admin.put('connections/prod', connection));
  const look = {
    name: 'look',
    type: 'aws',
    if: 'false',
    connection: 'prod',
    action: 'rds:DescribeDBInstances',
  };
  await bot.addRunbook({ name: 'Inner', steps: [look] });
  await bot.addRunbook({ name: 'Outer', steps: [{ name: 'inner', type: 'call', runbook: 'inner' }] });
  const trigger = alertTrigger({ runbook: 'outer' });
  expect((await worker.put('triggers/db', trigger)).status).toBe(403);
  expect((await editor.put('agents/helper', {})).status).toBe(403);
  await ok(editor.put('triggers/db', trigger));

  await ok(bot.admin.put('connections/prod', { ...connection, mode: 'approved' }));
  await send(bot, 'db', { alerts: [firing('a')] });
  expect((await settled(bot, 'db', { failed: 1 })).history[0].reason).toContain('An admin must check it');
  expect(await runsOf(bot)).toEqual([]);
  expect((await editor.put('triggers/db', trigger)).status).toBe(403);

  await ok(bot.admin.put('triggers/db', trigger));
  await send(bot, 'db', { alerts: [firing('b')] });
  await settled(bot, 'db', { failed: 1, started: 1 });
});
