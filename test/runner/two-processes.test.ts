import { afterAll, beforeAll, expect, test } from 'vitest';
import { type ApiClient, ok } from '../support/api-client.ts';
import type { Bot } from '../support/bot.ts';
import { APPROVAL, collection, eventually, type Stage, startStage } from './stage.ts';

let stage: Stage;
let second: Bot;
let here: ApiClient;
let there: ApiClient;

beforeAll(async () => {
  stage = await startStage();
  await stage.connectAws();
  await stage.bot.member('editor');
  here = stage.api;
  second = await stage.secondBot();
  there = await second.as('editor@example.com');
});
afterAll(() => stage.close());

const tryStart = (api: ApiClient, slug: string, headers = {}) =>
  api.post(`runbooks/${slug}/runs`, { mode: 'live' }, headers);
const statuses = (replies: { status: number }[]) => replies.map(({ status }) => status).sort();

test.each([
  ['no lock', 'plain', {}],
  ['a lock', 'locked', { lock: { key: 'keyed' } }],
])('one idempotency key, four times at once, starts one run with %s', async (_, name, more) => {
  const slug = await stage.add([stage.post(name), APPROVAL], more);
  const replies = await Promise.all(
    [here, second.admin, here, second.admin].map((api) => tryStart(api, slug, { 'idempotency-key': name })),
  );
  expect(statuses(replies)).toEqual([200, 200, 200, 201]);
  expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
  await here.until(replies[0]!.body, 'awaiting_approval');
  expect(stage.sent(name)).toBe(1);
});

test('of two presses at once, one wins and the other is told who did', async () => {
  const slug = await stage.add([APPROVAL, stage.post('pressed')]);
  for (let round = 1; round <= 5; round++) {
    const run = await here.start(slug);
    const replies = await Promise.all([here.act(run, 'approve'), there.act(run, 'approve')]);
    expect(statuses(replies)).toEqual([200, 409]);
    const { steps } = await here.until(run, 'completed');
    expect(replies.find(({ status }) => status === 409)!.body.detail).toContain(steps[0].last_act.by);
    expect(stage.sent('pressed')).toBe(round);
  }
});

test('a cancel from another process stops the request, and clean-up follows', async () => {
  const { arrived } = stage.target.hold('/slow');
  const run = await here.start(
    await stage.add([stage.post('slow'), stage.post('never')], { finally: [stage.post('tidy')] }),
  );
  await arrived;
  await ok(there.act(run, 'cancel'));
  await there.until(run, {
    status: 'cancelled',
    steps: [
      {
        status: 'cancelled',
        may_have_taken_effect: true,
        error: expect.stringContaining('may have taken effect'),
      },
      { status: 'skipped' },
    ],
  });
  expect([stage.sent('never'), stage.sent('tidy')]).toEqual([0, 1]);
});

test('a cancelled run ends though its machine ignores the cancel, and says that the command may be running', async () => {
  const instance = 'i-0bbbbbbbbbbbbbbbb';
  stage.ssm.instances.push({ id: instance, holds: true, ignoresCancel: true });
  const run = await here.start(await stage.add([stage.command('deaf', { instance })]));
  await eventually(() => stage.ssm.calls).toContain('GetCommandInvocation');
  await ok(there.act(run, 'cancel'));
  await there.until(run, { status: 'cancelled', steps: [{ status: 'cancelled', may_be_running: true }] });
  expect(stage.commandsOf('deaf')).toMatchObject([{ cancelRequests: 1 }]);
});

test('of four starts at once one gets the lock, and the others are told which', async () => {
  const slug = await stage.add([APPROVAL], { lock: { key: 'failover' } });
  const replies = await Promise.all([here, there, here, there].map((api) => tryStart(api, slug)));
  expect(statuses(replies)).toEqual([201, 409, 409, 409]);
  const holder = replies.find(({ status }) => status === 201)!.body;
  for (const { body } of replies.filter(({ status }) => status === 409))
    expect(body.detail).toContain(`Run #${holder.number} `);

  await ok(there.act(holder, 'cancel'));
  expect((await tryStart(here, slug)).status).toBe(201);
});

const QUEUE = (key: string) => ({ lock: { key, on_conflict: 'queue' } });

test('queued runs take their turns in order, but for one that was cancelled in the line', async () => {
  const first = stage.target.hold('/turn');
  const slug = await stage.add([stage.post('turn', { body: '{{ run.number }}' })], QUEUE('turns'));
  const runs = [];
  for (const api of [here, there, here, there, here]) runs.push(await api.start(slug));
  expect(runs.map(({ status }) => status)).toEqual(['running', 'queued', 'queued', 'queued', 'queued']);
  await ok(there.act(runs.splice(2, 1)[0], 'cancel'));
  first.release();
  await here.until(runs.at(-1), 'completed');
  expect(stage.target.requestsTo('/turn').map(({ body }) => Number(body))).toEqual(
    runs.map(({ number }) => number),
  );
});

test('a queued run starts when the holder is cancelled after a restart', async () => {
  const slug = await stage.add([APPROVAL], QUEUE('restart'));
  const [holder, queued] = [await here.start(slug), await there.start(slug)];
  await stage.bot.restart();
  expect(await ok(here.get(`runs/${queued.id}`))).toMatchObject({ status: 'queued' });
  await ok(here.act(holder, 'cancel'));
  await there.until(queued, 'awaiting_approval');
});

test('a run that took the lock just before a crash goes on, though an earlier one has joined the line', async () => {
  const slug = await stage.add([APPROVAL], QUEUE('overtaken'));
  const [holder, earlier, later] = [await here.start(slug), await here.start(slug), await here.start(slug)];
  await collection(stage.bot, 'runs').bulkWrite([
    { updateOne: { filter: { _id: holder.id }, update: { $unset: { lock: 1 } } } },
    { updateOne: { filter: { _id: later.id }, update: { $set: { lock: 'overtaken' } } } },
  ]);
  await ok(here.act(holder, 'cancel'));
  await here.until(later, 'awaiting_approval');
  await ok(here.act(later, 'approve'));
  await here.until(earlier, 'awaiting_approval');
});
