import { expect, test } from 'vitest';
import { createLog } from '../../src/core/log.ts';
import type { Entry } from '../../src/engine/changes.ts';
import { auditFollower, figuresFollower } from '../../src/services/runs/followers.ts';
import { createRecords } from '../../src/store/records.ts';
import { createRunStore } from '../../src/store/run-store.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { APPROVAL, call, FAIL, SET, useTeam } from './support.ts';

const { team, active, audit } = useTeam();
const http = (path: string, more = {}) => ({
  name: 'fetch',
  type: 'http',
  url: team.target.origin + path,
  ...more,
});
const loop = (items: unknown[], steps: object[]) => ({ name: 'each', type: 'for_each', items, steps });

test('a failed step is retried by a worker, and the log has both attempts', async () => {
  team.target.on('/flaky', { status: 503, body: 'busy' }, { body: { up: true } });
  const run = await team.worker.start(await active([http('/flaky')]));
  expect((await team.viewer.until(run, 'paused')).steps).toMatchObject([
    { status: 'failed', attempt: 1, error: expect.stringContaining('503') },
  ]);
  await ok(team.worker.act({ id: run.number }, 'retry', { step: 'fetch', attempt: 1 }));
  expect((await team.viewer.until(run, 'completed')).steps).toMatchObject([
    { output: { body: { up: true } }, error: null, retry_count: 1 },
  ]);
  const log = await ok(team.viewer.get(`runs/${run.id}/logs?step=fetch`));
  expect(log.filter(({ output }) => output)).toMatchObject([
    { event: 'failed', attempt: 1, output: { body: 'busy' } },
    { event: 'completed', attempt: 2 },
  ]);
  expect((await team.viewer.get(`runs/${run.id}/logs?step=fecth`)).body.detail).toContain('"fetch"');
});

test("a test run's log shows what would have been sent", async () => {
  const run = await team.admin.start(await active([http('/unsent')]), {}, 'test');
  await team.admin.until(run, 'completed');
  const log = await ok(team.viewer.get(`runs/${run.id}/logs?step=fetch`));
  expect(JSON.stringify(log.at(-1))).toContain(`GET ${team.target.origin}/unsent`);
});

test('a start needs a mode and good inputs', async () => {
  const path = `runbooks/${await active([SET], { inputs: { size: { type: 'number' } } })}/runs`;
  expect(await team.admin.post(path, {})).toMatchObject({
    status: 422,
    body: { errors: [{ path: 'mode' }] },
  });
  expect(await team.admin.post(path, { mode: 'live', inputs: { size: 'big' } })).toMatchObject({
    status: 422,
    body: { errors: [{ path: 'inputs.size' }] },
  });
});

test("one key starts one run, is the caller's own, and fits one request", async () => {
  const slug = await active([SET], { inputs: { note: { default: '' } } });
  const start = (who: ApiClient, body: object = { mode: 'live' }) =>
    who.post(`runbooks/${slug}/runs`, body, { 'idempotency-key': 'k' });
  const replies = await Promise.all([1, 2, 3, 4].map(() => start(team.admin)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
  const { id } = replies[0]!.body;
  expect(replies.map(({ body }) => body.id)).toEqual([id, id, id, id]);
  expect((await ok(start(team.editor))).id).not.toBe(id);
  expect((await start(team.admin, { mode: 'test' })).status).toBe(409);
  expect((await start(team.admin, { mode: 'live', inputs: { note: 'x' } })).status).toBe(409);
  await ok(team.admin.put(`runbooks/${slug}/status`, { status: 'disabled' }));
  expect((await ok(start(team.admin))).id).toBe(id);
});

test('of two who approve at once one wins, and both are in the audit log', async () => {
  const run = await team.worker.start(await active([APPROVAL, { ...APPROVAL, name: 'again' }]));
  const replies = await Promise.all(
    [team.admin, team.editor].map((who) => who.act(run, 'approve', { step: 'confirm', comment: 'Go.' })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  const { steps } = await team.viewer.until(run, { waiting: { step: 'again' } });
  expect(replies.find(({ status }) => status === 409)!.body.detail).toContain(steps[0].approvals[0].by);
  const entries = async () =>
    (await audit())
      .filter(({ target }) => target === `${run.runbook}#${run.number}`)
      .map(({ action, outcome }) => `${action} ${outcome}`)
      .sort();
  await expect.poll(entries).toEqual(['run.approve done', 'run.approve refused', 'run.start done']);
});

test("an act on a parent reaches the waiting child, but one for the parent's own step never does", async () => {
  const run = await team.admin.start(await active([APPROVAL, call(await active([APPROVAL]))]));
  const approveOwn = () => team.admin.act(run, 'approve', { step: 'confirm', attempt: 1 });
  await ok(approveOwn());
  const { waiting } = await team.admin.until(run, { children: [{ status: 'awaiting_approval' }] });
  expect(waiting.run).not.toBe(run.id);
  expect((await approveOwn()).status).toBe(409);
  await ok(team.editor.act(run, 'approve'));
  await team.admin.until(run, 'completed');
  const log = await ok(team.viewer.get(`runs/${run.id}/logs`));
  expect(log.filter(({ event }) => event === 'approve')).toMatchObject([
    { run: { id: run.id } },
    { run: { id: waiting.run }, by: 'editor@example.com' },
  ]);
});

test('a pause inside a loop shows on the loop, and an old attempt does nothing to a later round', async () => {
  const run = await team.admin.start(await active([loop([1, 2, 3], [{ ...FAIL, that: 'item == 3' }, SET])]));
  expect(run.steps).toMatchObject([
    {
      status: 'failed',
      error: expect.any(String),
      item: 1,
      steps: [{ status: 'failed' }, { status: 'pending' }],
    },
  ]);
  const skipFirst = () => team.admin.act(run, 'skip_item', { step: 'check', attempt: run.waiting.attempt });
  expect((await ok(skipFirst())).steps[0].item).toBe(2);
  expect((await skipFirst()).status).toBe(409);
  expect((await ok(team.admin.act(run, 'skip', { step: 'each' }))).status).toBe('completed');
  const log = await ok(team.viewer.get(`runs/${run.id}/logs?step=check`));
  expect(log.filter(({ event }) => event === 'started').map(({ round }) => round)).toEqual([0, 1, 2]);
});

test('a question takes answers of the right type', async () => {
  const run = await team.admin.start(
    await active([{ name: 'how', type: 'ask', message: 'How many?', fields: { hosts: { type: 'number' } } }]),
  );
  expect((await team.worker.act(run, 'answer', { answers: { hosts: 'many' } })).status).toBe(422);
  expect((await ok(team.worker.act(run, 'answer', { answers: { hosts: 3 } }))).steps[0].output).toMatchObject(
    { hosts: 3, by: 'worker@example.com' },
  );
});

test('a test run shows what it would have sent', async () => {
  const run = await team.admin.start(await active([http('/never', { method: 'POST' })]), {}, 'test');
  expect(JSON.stringify((await team.admin.until(run, 'completed')).steps[0].would_have_sent)).toContain(
    '/never',
  );
  expect(team.target.requestsTo('/never')).toEqual([]);
});

test('a request that is cancelled in flight may have taken effect', async () => {
  const held = team.target.hold('/slow');
  const run = await team.admin.start(await active([http('/slow', { method: 'POST' })]));
  await held.arrived;
  await ok(team.worker.act(run, 'cancel'));
  expect(await team.admin.until(run, 'cancelled')).toMatchObject({
    cancelled_by: 'worker@example.com',
    steps: [{ may_have_taken_effect: true }],
  });
});

test('runs come in pages, newest first, by runbook and status', async () => {
  const slug = await active([APPROVAL]);
  const runs = [await team.admin.start(slug), await team.admin.start(slug), await team.admin.start(slug)];
  const first = await ok(team.viewer.get(`runs?runbook=${slug}&status=&limit=2`));
  const second = await ok(team.viewer.get(`runs?runbook=${slug}&limit=2&cursor=${first.next}`));
  expect(first.items[0].started_by).toMatch(/@example\.com$/);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(runs.map(({ id }) => id).reverse());
  expect(second.next).toBeNull();
  await ok(team.admin.act(runs[1], 'cancel'));
  await expect
    .poll(() => ok(team.viewer.get(`runs?runbook=${slug}&status=cancelled,failed`)))
    .toMatchObject({ items: [{ id: runs[1].id }] });
  expect((await team.viewer.get('runs?status=done')).status).toBe(422);
  expect((await team.viewer.get('runs?cursor=x')).status).toBe(422);
});

test('a run waits for those who can decide it and have not', async () => {
  const run = await team.worker.start(await active([call(await active([{ ...APPROVAL, quorum: 2 }]))]));
  const waitsFor = async (who: ApiClient) =>
    (await ok(who.get('waiting'))).items.some(({ id }) => id === run.id);
  await expect.poll(() => waitsFor(team.editor)).toBe(true);
  await ok(team.editor.act(run, 'approve'));
  expect(await Promise.all([team.admin, team.editor, team.worker].map(waitsFor))).toEqual([
    true,
    false,
    false,
  ]);
});

test('following the same entries again, in two processes at once, adds to no figure and no audit log', async () => {
  const slug = await active([SET]);
  const runs = await Promise.all(Array.from({ length: 12 }, () => team.admin.start(slug)));
  const { database } = team.bot.app;
  const followAgain = async (order: any[]) => {
    const records = createRecords(database, 'unused');
    const store = createRunStore(database, records.versions.definitionsOf, createLog('silent'));
    for (const { id } of order) {
      const entries: Entry[] = [];
      for await (const entry of store.journal.read(id)) entries.push(entry);
      const update = { ...(await store.reader.read(id))!, entries };
      await Promise.all([auditFollower(records)(update), figuresFollower(records)(update)]);
    }
  };
  await Promise.all([followAgain(runs), followAgain(runs.toReversed())]);
  const newest = Math.max(...runs.map(({ number }) => number));
  expect(await ok(team.admin.get(`runbooks/${slug}`))).toMatchObject({
    figures: { runs: 12 },
    latest_run: { number: newest },
  });
  expect((await audit()).filter(({ target }) => target.startsWith(`${slug}#`))).toHaveLength(12);
});
