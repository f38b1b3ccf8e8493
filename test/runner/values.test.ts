import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { collection, eventually, type Stage, startStage } from './stage.ts';

let stage: Stage;
beforeAll(async () => {
  stage = await startStage();
});
afterAll(() => stage.close());

const hundred = (path: string, more = {}) =>
  Array.from({ length: 100 }, (_, index) => ({ ...stage.get(path, more), name: `step${index}` }));

test('100 steps that each get 2 MB fail with the limit named, and none of it is stored', async () => {
  const { bot, api, add, target } = stage;
  target.on('/huge', { body: Buffer.alloc(2_000_000, 'x') });
  const run = await api.start(await add(hundred('huge', { on_failure: 'skip' })));
  const { steps } = await api.until(run, 'completed');
  expect(steps.filter(({ error }) => error.includes('limit of 1,048,576 bytes'))).toHaveLength(100);
  expect(JSON.stringify(await collection(bot, 'journal').find().toArray()).length).toBeLessThan(1_000_000);
});

test("100 steps that each get 1 MB stop at the one that would pass the run's limit, and name it", async () => {
  const { api, add, target, sent } = stage;
  target.on('/big', { body: 'x'.repeat(1_000_000) });
  const run = await api.start(await add(hundred('big')));
  await eventually(() => sent('big')).toBe(9);
  expect((await api.until(run, 'paused')).steps[8].error).toContain('the limit is 8,388,608');
});

test('a reply of 20 MB, compressed to 20 KB, fails its step with the limit named', async () => {
  const { api, add, get, target } = stage;
  target.on('/bomb', {
    headers: { 'content-encoding': 'gzip' },
    body: gzipSync(Buffer.alloc(20_000_000, 'x')),
  });
  const run = await api.start(await add([get('bomb')]));
  await api.until(run, {
    status: 'paused',
    steps: [{ error: expect.stringMatching(/limit of [\d,]+ bytes/) }],
  });
});

test('a secret that a failing request echoes is nowhere in the database or the log, in any encoding', async () => {
  const secret = 'hunter2/+ &=?s3cr3t';
  const forms = [secret, encodeURIComponent(secret), Buffer.from(secret).toString('base64')];
  const { api, add, target } = stage;
  await ok(api.put('connections/svc', { type: 'http', base_url: target.origin, secrets: { key: secret } }));
  target.on('/echo', { status: 500, headers: { 'x-echo': forms.join(' ') }, body: { echo: forms } });
  const fields = { url: '/echo', query: { key: '{{ secrets.key }}' }, body: { key: '{{ secrets.key }}' } };
  const slug = await add([{ name: 'echo', type: 'http', method: 'POST', connection: 'svc', ...fields }]);

  const child = await stage.handToProcess();
  const run = await child.api.until(await child.api.start(slug), 'paused');
  await child.stop();
  await stage.bot.restart();
  expect(target.requestsTo('/echo')[0]!.query.get('key')).toBe(secret);
  expect(run.steps[0].output.body.echo).toEqual(forms.map(() => expect.stringContaining('[masked]')));
  const collections = await stage.bot.app.database.connection.db!.collections();
  const documents = await Promise.all(collections.map((each) => each.find().toArray()));
  const everything = JSON.stringify([documents, child.log(), await ok(api.get(`runs/${run.id}/logs`))]);
  expect(forms.filter((form) => everything.includes(form))).toEqual([]);
});

test("users' JSON with dots, dollars and empty maps is read back as it was, through a branch too", async () => {
  const { bot, api, add, get, target } = stage;
  const text = '{"a.b":{"$set":{}},"$where":[{},[]],"":null,"__proto__":{"$gt":""},"nul\\u0000":"é"}';
  target.on('/odd', { headers: { 'content-type': 'application/json' }, body: text });
  const run = await api.start(
    await add([
      {
        name: 'all',
        type: 'parallel',
        branches: [
          { name: 'one', steps: [get('odd')] },
          { name: 'two', steps: [get('other')] },
        ],
      },
      { name: 'keep', type: 'set', vars: { kept: '{{ steps.odd.body }}' } },
    ]),
  );
  await api.until(run, 'completed');
  await bot.restart();
  expect(JSON.stringify((await ok(api.get(`runs/${run.id}`))).ctx.kept)).toBe(text);
});
