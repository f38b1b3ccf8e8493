import { expect, onTestFinished, test } from 'vitest';
import { onCrashPoint } from '../../src/runner/crash-points.ts';
import { ok } from '../support/api-client.ts';
import type { Bot } from '../support/bot.ts';
import { testDatabaseUri } from '../support/database.ts';
import { startDatabaseProxy } from '../support/database-proxy.ts';
import { APPROVAL, collection, eventually, SHORT_LEASE, setUp } from './stage.ts';

async function behindProxy(timing = {}) {
  const direct = testDatabaseUri();
  const proxy = await startDatabaseProxy(direct);
  onTestFinished(proxy.close);
  // Operations fail during the outage, rather than wait for its end, but outwait a machine that stalls.
  const stage = await setUp({
    mongodbUri: `${proxy.uri}?serverSelectionTimeoutMS=4000`,
    timing: { ...SHORT_LEASE, ...timing },
  });
  onTestFinished(() => excuse(stage.bot, /Mongo|PoolCleared/));
  return { ...stage, proxy, direct };
}

function excuse(bot: Bot, expected: RegExp) {
  return bot.app.stop().then(() => {
    bot.errors.splice(0, Infinity, ...bot.errors.filter((line) => !expected.test(line)));
  });
}

test('an insert whose reply was lost counts once, for a start, an approval and a result', async () => {
  const { api, add, post, sent, proxy } = await behindProxy();
  const slug = await add([APPROVAL, post('first'), post('second')], { lock: { key: 'db' } });

  const [, run] = await Promise.all([proxy.loseReplyTo('insert', 'expectedSeq'), api.start(slug)]);
  const approval = proxy.loseReplyTo('insert', 'journal', '"acted"');
  const result = approval.then(() => proxy.loseReplyTo('insert', 'journal', '"status_code"'));
  await ok(api.act(run, 'approve'));
  await result;

  await api.until(run, 'completed');
  expect([sent('first'), sent('second')]).toEqual([1, 1]);
  expect((await ok(api.get('runs'))).items).toHaveLength(1);
});

test('a process keeps its result through an outage longer than its lease, and nobody takes it for dead', async () => {
  const { bot, api, add, post, sent, target, proxy, secondBot } = await behindProxy({ deadAfter: 3500 });
  const second = await secondBot();
  onTestFinished(() => excuse(second, /Mongo|PoolCleared/));
  const write = target.hold('/write');
  const run = await api.start(await add([post('write'), post('next')]));
  await write.arrived;

  proxy.cut();
  write.release({ body: 'kept' });
  const read = () => collection(bot, 'runs').findOne();
  await eventually(() => read().catch(({ name }) => name)).toBe('MongoServerSelectionError');
  proxy.mend();

  await second.admin.until(run, { status: 'completed', steps: [{ output: { body: 'kept' } }, {}] });
  expect([sent('write'), sent('next')]).toEqual([1, 1]);
});

test('a process that was cut off while it looked up a connection sends nothing when it is back', async () => {
  const { bot, api, add, sent, target, proxy, direct, secondBot } = await behindProxy({ tail: 600_000 });
  await ok(api.put('connections/svc', { type: 'http', base_url: target.origin }));
  const slug = await add([{ name: 'write', type: 'http', method: 'POST', connection: 'svc', url: '/write' }]);
  const cutOff = proxy.loseReplyTo('find', 'connections', 'svc').then(proxy.cut);
  const run = await api.start(slug);
  await cutOff;

  const second = await secondBot({ mongodbUri: direct });
  await second.admin.until(run, { status: 'paused', steps: [{ cause: 'unknown' }] });
  await ok(second.admin.act(run, 'retry'));
  await second.admin.until(run, 'completed');
  proxy.mend();
  await eventually(async () => (await api.get(`runs/${run.id}`)).status).toBe(200);
  await bot.app.stop();
  expect(sent('write')).toBe(1);
});

test('a follower that fails holds up no child and no lock, and catches up when it is mended', async () => {
  const { bot, api, add, post, sent } = await setUp();
  const callee = await add([post('child')]);
  const slug = await add([{ name: 'sub', type: 'call', runbook: callee }], {
    lock: { key: 'db', on_conflict: 'queue' },
  });
  const validate = (validator: object) =>
    bot.app.database.connection.db!.command({ collMod: 'audit', validator });
  await validate({ action: { $ne: 'run.start' } });

  for (const run of [await api.start(slug), await api.start(slug)]) await api.until(run, 'completed');
  expect(sent('child')).toBe(2);
  expect(bot.errors.join()).toContain('A run was not settled');

  await validate({});
  await eventually(() => collection(bot, 'runs').countDocuments({ wakeAt: { $exists: true } })).toBe(0);
  expect(await collection(bot, 'audit').countDocuments({ action: 'run.start' })).toBe(2);
  await excuse(bot, /failed validation/);
});

test('a start that is stored is answered with its run, though its first step must wait for the sweep', async () => {
  const { bot, api, add, post, sent } = await setUp();
  const slug = await add([post('once')], { lock: { key: 'db', on_conflict: 'queue' } });
  onTestFinished(() => onCrashPoint(undefined));
  onCrashPoint((point) => {
    if (point !== 'lock_taken') return undefined;
    onCrashPoint(undefined);
    throw new Error('A passing fault');
  });
  await api.until(await api.start(slug), 'completed');
  expect(sent('once')).toBe(1);
  await excuse(bot, /A passing fault/);
});

test('a counter that was set back fails a start, rather than make it try for ever', async () => {
  const { bot, api, add } = await setUp();
  const slug = await add([{ name: 'note', type: 'set', vars: { a: 1 } }], { lock: { key: 'db' } });
  await api.start(slug);
  await collection(bot, 'counters').deleteOne({ _id: 'default' });
  expect((await api.post(`runbooks/${slug}/runs`, { mode: 'live' })).status).toBe(500);
  await excuse(bot, /Run number 1 of default is taken/);
});
