import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';
import { APPROVAL, collection, eventually, type Stage, startStage } from './stage.ts';

let stage: Stage;
beforeAll(async () => {
  stage = await startStage();
});
afterAll(() => stage.close());

const NOTE = { name: 'note', type: 'set', vars: { answer: 42 } };
const call = (runbook: string, more = {}) => ({ name: 'sub', type: 'call', runbook, ...more });
const times = (count: number, step: object) => ({
  name: 'each',
  type: 'for_each',
  items: `{{ range(${count}) | list }}`,
  steps: [step],
});
const parallel = (steps: object[]) => ({
  name: 'all',
  type: 'parallel',
  branches: steps.map((step, index) => ({ name: `branch${index}`, steps: [step] })),
});
const tenOf = (step: (name: string) => object) =>
  Array.from({ length: 10 }, (_, index) => step(`step${index}`));
const familyOf = (run: { id: string }) => ({ _id: { $regex: `^${run.id}` }, project: 'default' });
const unfinished = (run: { id: string }) =>
  collection(stage.bot, 'runs').countDocuments({ ...familyOf(run), endedAt: { $exists: false } });

test("branches' outputs and a callee's variables reach later steps", async () => {
  const { api, add, get, target } = stage;
  target.on('/left', { body: 'L' });
  target.on('/right', { body: 'R' });
  const all = '{{ steps.left.body }}{{ steps.right.body }}{{ steps.sub.answer }}';
  const steps = [parallel([get('left'), get('right')]), call(await add([NOTE])), { ...NOTE, vars: { all } }];
  const slug = await add(steps);
  await api.until(await api.start(slug), { status: 'completed', ctx: { all: 'LR42' } });
  expect((await api.get(`runs?runbook=${slug}`)).body.items).toHaveLength(3);
  expect((await api.get(`runs?runbook=${slug}&branches=false`)).body.items).toMatchObject([
    { parent_id: null },
  ]);
});

test('a cancel reaches the branches of a callee, which cleans up before its caller, and spares an async child', async () => {
  const { api, add, post, target } = stage;
  const holds = [target.hold('/one'), target.hold('/two')];
  const callee = await add([parallel([post('one'), post('two')])], { finally: [post('inner_tidy')] });
  const aside = call(await add([APPROVAL]), { name: 'aside', mode: 'async' });
  const run = await api.start(await add([aside, call(callee)], { finally: [post('outer_tidy')] }));
  await Promise.all(holds.map(({ arrived }) => arrived));

  await ok(api.act(run, 'cancel'));
  const { children } = await api.until(run, 'cancelled');
  expect(target.requests.map(({ path }) => path).filter((path) => path.endsWith('tidy'))).toEqual([
    '/inner_tidy',
    '/outer_tidy',
  ]);
  await eventually(() => unfinished(run)).toBe(1);
  await api.until(children[0], 'awaiting_approval');
});

test('the first branch to fail cancels the others', async () => {
  const { api, add, post, target } = stage;
  const slow = target.hold('/slow');
  target.on('/broken', () => slow.arrived.then(() => ({ status: 500 })));
  const run = await api.start(await add([parallel([post('broken'), post('slow')])]));
  await api.until(run, { status: 'paused', children: [{ status: 'failed' }, { status: 'cancelled' }] });
});

test('a callee that is no longer active fails the call, and a retry works once it is', async () => {
  const { api, add } = stage;
  const callee = await add([NOTE]);
  const run = await api.start(await add([APPROVAL, call(callee)]));
  await ok(api.put(`runbooks/${callee}/status`, { status: 'disabled' }));
  await ok(api.act(run, 'approve'));
  await api.until(run, {
    status: 'paused',
    steps: [{}, { error: expect.stringContaining('is not active') }],
  });
  await ok(api.put(`runbooks/${callee}/status`, { status: 'active' }));
  await ok(api.act(run, 'retry'));
  await api.until(run, 'completed');
});

test('a callee whose lock is held fails the call, and names the holder', async () => {
  const { api, add } = stage;
  const callee = await add([APPROVAL], { lock: { key: 'held' } });
  const holder = await api.start(callee);
  const error = expect.stringContaining(`Run #${holder.number} `);
  await api.until(await api.start(await add([call(callee)])), { status: 'paused', steps: [{ error }] });
});

test('50 runs can be called under one and no more, counting those that an async child calls', async () => {
  const { api, add } = stage;
  const leaf = await add([NOTE]);
  const middle = await add([times(49, call(leaf))]);
  const run = await api.start(
    await add([call(middle, { name: 'aside', mode: 'async' }), APPROVAL, call(leaf)]),
  );
  const { children } = await api.until(run, 'awaiting_approval');
  await api.until(children[0], 'completed');
  await ok(api.act(run, 'approve'));
  await api.until(run, { steps: [{}, {}, { error: expect.stringMatching(/51 called runs.*50/) }] });
});

test('200 children can be started under one run and no more', async () => {
  const { bot, api, add, get } = stage;
  const fan = await add([parallel(tenOf(get))]);
  const middle = await add([times(18, call(fan))]);
  const last = parallel([get('fits'), get('too_many')]);
  const run = await api.start(
    await add([call(middle, { mode: 'async' }), APPROVAL, { ...last, fail_fast: false }]),
  );
  const { children } = await api.until(run, 'awaiting_approval');
  await api.until(children[0], 'completed');
  await ok(api.act(run, 'approve'));
  await api.until(run, {
    status: 'paused',
    steps: [{}, {}, { error: expect.stringMatching(/201 child runs.*200/) }],
  });
  expect(await collection(bot, 'runs').countDocuments(familyOf(run))).toBe(201);
});

test('old runs are removed with their journals, but never an unfinished one or its family', async () => {
  const { bot, api, add } = stage;
  const [leaf, patient] = [await add([NOTE]), await add([APPROVAL])];
  const done = await api.start(await add([call(leaf)]));
  const waiting = await api.start(await add([call(leaf), APPROVAL]));
  const outlived = await api.start(await add([call(patient, { mode: 'async' })]));
  for (const [run, left] of [
    [done, 0],
    [waiting, 1],
    [outlived, 1],
  ]) {
    await api.until(run, run === waiting ? 'awaiting_approval' : 'completed');
    await eventually(() => unfinished(run)).toBe(left);
  }
  const stored = (run: { id: string }) => collection(bot, 'runs').countDocuments(familyOf(run));

  await bot.advance(89 * 86_400);
  await bot.app.runner.removeOldRuns();
  expect(await stored(done)).toBe(2);
  await bot.advance(2 * 86_400);
  await bot.app.runner.removeOldRuns();

  expect([await stored(done), await stored(waiting), await stored(outlived)]).toEqual([0, 2, 2]);
  expect(await collection(bot, 'journal').countDocuments({ _id: familyOf(done)._id })).toBe(0);
  await ok((await bot.as(ADMIN)).act(waiting, 'approve'));
});
