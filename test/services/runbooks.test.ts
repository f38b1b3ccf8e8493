import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN, startBot } from '../support/bot.ts';
import { APPROVAL, aws, call, FAIL, SET, useTeam } from './support.ts';

const { team, active, draft, save, newSlug } = useTeam();
const yaml = (value: string) =>
  `# Kept as written.\nname: Notes\nsteps:\n  - { name: note, type: set, vars: { a: ${value} } }\n`;
const read = (slug: string) => ok(team.viewer.get(`runbooks/${slug}`));
const setStatus = async (slug: string, status: string) =>
  (await team.admin.put(`runbooks/${slug}/status`, { status })).status;

test('each save is a version with an author, a diff and a way back', async () => {
  const path = `runbooks/${newSlug()}`;
  expect(await team.admin.put(path, yaml('1'))).toMatchObject({
    status: 201,
    body: { version: 1, status: 'draft', source: yaml('1') },
  });
  await ok(team.editor.put(path, yaml('2')));
  expect((await ok(team.viewer.get(`${path}/versions`))).items).toMatchObject([
    { version: 2, author: 'editor@example.com' },
    { version: 1, author: ADMIN },
  ]);
  expect(await ok(team.viewer.get(`${path}/versions/2/diff`))).toMatch(/^-.*a: 1.*\n\+.*a: 2/m);
  expect(await ok(team.editor.post(`${path}/versions/1/restore`))).toMatchObject({
    version: 3,
    source: yaml('1'),
  });
  expect((await team.viewer.get(`${path}/versions/9`)).status).toBe(404);
});

test('JSON that was sent on one line is compared field by field', async () => {
  const path = `runbooks/${newSlug()}`;
  for (const description of ['Old', 'New']) await ok(team.admin.put(path, { name: 'Same', description }));
  const diff = await ok(team.viewer.get(`${path}/versions/2/diff`));
  expect(diff.match(/^[-+] .*/gm)).toEqual(['-  "description": "Old"', '+  "description": "New"']);
});

test('a runbook names its callers, and what an editor may do near an approved connection', async () => {
  const [plain, callee] = [await draft([SET]), await active([SET])];
  const guarded = await active([call(callee), aws('approved')]);
  const may = async (slug: string, who = team.editor) => (await ok(who.get(`runbooks/${slug}`))).may;
  const all = ['edit', 'edit_steps', 'duplicate', 'activate', 'open_to_workers'];
  expect([await may(plain), await may(guarded, team.admin)]).toEqual([all, all]);
  expect(await may(guarded)).toEqual(['edit']);
  expect(await may(callee)).toEqual(['edit', 'duplicate', 'activate', 'open_to_workers']);
  expect(await read(callee)).toMatchObject({ may: [], called_by: [guarded] });
  await ok(team.admin.put(`runbooks/${plain}/protected`, { protected: true }));
  expect(await may(plain)).toEqual(['duplicate', 'activate', 'open_to_workers']);
});

test('the same content makes no new version, but a new comment does', async () => {
  const path = `runbooks/${newSlug()}`;
  const { definition } = await ok(team.admin.put(path, yaml('1')));
  for (const same of [yaml('1'), yaml('1').replaceAll('\n', '\r\n'), definition]) {
    expect(await ok(team.admin.put(path, same))).toMatchObject({ version: 1, outcome: 'unchanged' });
  }
  expect((await ok(team.admin.put(path, `${yaml('1')}# More.\n`))).version).toBe(2);
});

test('of several saves on top of one version, one wins and the rest learn whose', async () => {
  const path = `runbooks/${newSlug()}`;
  const { headers } = await team.admin.put(path, yaml('0'));
  const replies = await Promise.all(
    ['1', '2', '3'].map((value) => team.editor.put(path, yaml(value), { 'if-match': headers.get('etag')! })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  expect(replies.find(({ status }) => status === 409)!.body.detail).toContain(
    'version 2 now, saved by editor@example.com',
  );
  expect((await team.editor.put(path, yaml('4'), { 'if-match': '2' })).status).toBe(200);
  expect((await team.editor.put(path, yaml('5'), { 'if-match': 'latest' })).status).toBe(422);
});

test('If-Match: * saves over any version, and creates nothing', async () => {
  const path = `runbooks/${newSlug()}`;
  expect((await team.editor.put(path, yaml('1'), { 'if-match': '*' })).status).toBe(409);
  expect((await team.editor.put(path, yaml('1'))).status).toBe(201);
  expect(await ok(team.editor.put(path, yaml('2'), { 'if-match': '*' }))).toMatchObject({ version: 2 });
});

test("a bad definition gets every problem with its line, the SDK's too, and nothing is stored", async () => {
  const path = `runbooks/${newSlug()}`;
  const source = `name: Bad
steps:
  - { name: a, type: wait, duraton: 5s }
  - { name: b, type: call, runbook: nowhere }
  - { name: c, type: aws, connection: listed, action: "rds:DescribeDBInstances", params: { Filtres: [] } }
`;
  const { status, body } = await team.admin.put(path, source);
  expect(status).toBe(422);
  expect(new Set(body.errors.map(({ line }) => line))).toEqual(new Set([3, 4, 5]));
  expect((await team.admin.get(path)).status).toBe(404);
});

test('warnings come with a save', async () => {
  const { warnings } = await ok(save(team.admin, newSlug(), [{ ...SET, name: 'with-hyphen' }]));
  expect(warnings).toMatchObject([{ path: 'steps[0].name', line: 1 }]);
});

test('a runbook goes from draft to active, to disabled and back, and only an active one runs', async () => {
  const slug = await draft([]);
  const run = async () => (await team.admin.post(`runbooks/${slug}/runs`, { mode: 'test' })).status;
  expect([await run(), await setStatus(slug, 'active'), await setStatus(slug, 'disabled')]).toEqual([
    409, 409, 409,
  ]);
  await ok(save(team.admin, slug, [SET]));
  expect([await setStatus(slug, 'active'), await run(), await setStatus(slug, 'draft')]).toEqual([
    200, 201, 409,
  ]);
  expect((await save(team.admin, slug, [])).status).toBe(422);
  expect((await team.admin.delete(`runbooks/${slug}`)).status).toBe(409);
  expect([await setStatus(slug, 'disabled'), await run(), await setStatus(slug, 'draft')]).toEqual([
    200, 409, 200,
  ]);
});

test('a duplicate is a new draft, closed to workers, with the comments kept', async () => {
  const [slug, copy] = [newSlug(), newSlug()];
  await team.bot.addRunbook(`slug: ${slug}\n${yaml('1')}  - ${JSON.stringify(aws('listed'))}\n`);
  await ok(team.admin.put(`runbooks/${slug}/workers`, { allowed: true }));
  const duplicate = () => team.editor.post(`runbooks/${slug}/duplicate`, { slug: copy, name: 'Copy' });
  expect(await ok(duplicate())).toMatchObject({
    slug: copy,
    name: 'Copy',
    status: 'draft',
    workers: { allowed: false },
    source: expect.stringContaining('# Kept'),
  });
  expect((await duplicate()).status).toBe(409);
});

test('a run keeps the versions that it began with, even once its runbook is deleted', async () => {
  const callee = await active([SET]);
  const slug = await active([APPROVAL, call(callee)]);
  const run = await team.admin.start(slug);
  await ok(save(team.admin, callee, [FAIL]));
  await setStatus(slug, 'disabled');
  await ok(team.admin.delete(`runbooks/${slug}`));
  await team.bot.restart();
  await ok(team.admin.act(run, 'approve'));
  expect((await team.admin.until(run, 'completed')).steps[1].output.done).toBe(true);
});

test("an active caller can't be broken by an edit or a deletion; any other is checked when it is activated", async () => {
  const callee = await draft([SET]);
  const caller = await active([call(callee)]);
  const needInput = () => save(team.admin, callee, [SET], { inputs: { host: {} } });
  expect(await needInput()).toMatchObject({
    status: 422,
    body: { errors: [{ message: expect.stringContaining(caller) }] },
  });
  expect((await team.admin.delete(`runbooks/${callee}`)).status).toBe(409);
  await setStatus(caller, 'disabled');
  expect((await ok(needInput())).warnings).toHaveLength(1);
  expect(await setStatus(caller, 'active')).toBe(422);
});

test('two processes can not each save half of a cycle', async () => {
  const second = await startBot({ mongodbUri: team.bot.mongodbUri });
  onTestFinished(second.stop);
  const [a, b] = [await draft([SET]), await draft([SET])];
  const replies = await Promise.all([save(team.admin, a, [call(b)]), save(second.admin, b, [call(a)])]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 422]);
});

test('figures count completed, live, top-level runs, and the badge follows any run', async () => {
  const slug = await active([{ ...FAIL, that: 'inputs.fine' }], {
    inputs: { fine: { type: 'boolean', default: true } },
  });
  expect(await read(slug)).toMatchObject({
    figures: { runs: 0, success_rate: null, last_run_at: null },
    latest_run: null,
  });
  await Promise.all([1, 2, 3].map(() => team.admin.start(slug)));
  await team.admin.start(slug, {}, 'test');
  await team.admin.until(await team.admin.start(await active([call(slug)])), 'completed');
  await ok(team.admin.act(await team.admin.start(slug, { fine: false }), 'skip'));
  await ok(team.admin.act(await team.admin.start(slug, { fine: false }), 'cancel'));
  await team.admin.start(slug, { fine: false }, 'test');
  await expect
    .poll(() => read(slug))
    .toMatchObject({
      figures: { runs: 4, success_rate: 0.75, failed: 0, cancelled: 1, last_run_at: expect.any(String) },
      latest_run: { badge: 'incomplete' },
    });
});

test('a search takes words, tags and typos, and can keep to what the caller may run', async () => {
  await team.bot.addRunbook({ name: 'Restart nginx', tags: ['Web Tier'], steps: [SET] });
  await team.bot.addRunbook({
    name: 'Database failover',
    description: 'After a restart fails.',
    steps: [aws('listed')],
  });
  await team.bot.addRunbook({ name: 'ディスク掃除', steps: [SET] });
  const find = async (q: string, more = '') =>
    (await ok(team.worker.get(`runbooks?q=${encodeURIComponent(q)}${more}`))).items.map(({ slug }) => slug);
  expect(await find('RESTART')).toEqual(['restart-nginx', 'database-failover']);
  expect(await find('restart', '&runnable=true')).toEqual(['restart-nginx']);
  expect(await find('#web-tier')).toEqual(['restart-nginx']);
  expect(await find('failovr')).toEqual(['database-failover']);
  expect(await find('ﾃﾞｨｽｸ')).toEqual(['ディスク掃除']);
  expect((await team.worker.get('runbooks/restart-ngnix')).body.detail).toContain(
    'Did you mean "restart-nginx"?',
  );
});

test.each(['constructor', '__proto__'])('a runbook may be called %s', async (slug) => {
  await team.bot.addRunbook({ name: 'Odd', slug, steps: [SET] });
  await team.admin.until(await team.admin.start(await active([call(slug)])), {
    status: 'completed',
    children: [{ runbook: slug }],
  });
});
