import { createHmac } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { PROPOSAL_LIMITS } from '../../src/services/agents/desk.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { ok } from '../support/api-client.ts';
import { ADMIN, type Bot } from '../support/bot.ts';
import {
  alertTrigger,
  botForTest,
  consoleOf,
  firing,
  NOTE,
  OFTEN,
  runsOf,
  SECRET,
  send,
  settled,
  twoBots,
} from './support.ts';

async function connect(bot: Bot, token: string) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${bot.url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());
  /** A tool's answer, or the text of its refusal. */
  return async (name: string, args = {}): Promise<any> => {
    const { structuredContent, content } = (await client.callTool({ name, arguments: args })) as any;
    return structuredContent ?? content[0].text;
  };
}

async function addAgent(bot: Bot, more = {}) {
  const { token } = await ok(bot.admin.put('agents/helper', { runbooks: ['note'], ...more }));
  const call = await connect(bot, token);
  const propose = (subject: string, rest = {}) =>
    call('propose_run', { runbook: 'note', inputs: { subject }, reason: `I saw ${subject}`, ...rest });
  return { token, call, propose };
}

test('an agent sees only its runbooks, and its token works nowhere else', async () => {
  const bot = await botForTest();
  await bot.addRunbook({ ...NOTE, name: 'Hidden' });
  const { token, call, propose } = await addAgent(bot);
  expect((await call('list_runbooks')).runbooks).toMatchObject([
    { slug: 'note', description: NOTE.description },
  ]);
  expect((await call('get_runbook', { runbook: 'note' })).inputs).toHaveProperty('subject');
  expect(await call('get_runbook', { runbook: 'hidden' })).toContain('You have no runbook');
  expect(await propose('a', { runbook: 'hidden' })).toContain('You have no runbook');
  expect(await propose('a', { inputs: { subjet: 1 } })).toContain('subject');
  expect((await bot.withToken(token).get('runbooks')).status).toBe(401);
  await expect(
    connect(bot, await bot.app.services.operator.token('admin@example.com', 'default')),
  ).rejects.toThrow();

  const rival = await connect(bot, (await ok(bot.admin.put('agents/rival', { runbooks: ['note'] }))).token);
  expect(await rival('get_proposal', { id: (await propose('a')).id })).toContain('no such proposal');
  expect(await ok(bot.admin.put('agents/helper', { runbooks: ['note'] }))).not.toHaveProperty('token');
  await ok(bot.admin.post('agents/helper/token'));
  await expect(call('list_runbooks')).rejects.toThrow();
});

test('a proposal starts one run, as the person who may and did accept it', async () => {
  const [bot, other] = await twoBots();
  const ask = { name: 'ask', type: 'approval', approvers: { roles: ['admin'] } };
  await bot.addRunbook({ ...NOTE, steps: [...NOTE.steps, ask] });
  await Promise.all([bot.member('viewer'), bot.member('worker')]);
  const { call, propose } = await addAgent(bot);
  const { id } = await propose('smoke');
  expect((await propose('smoke')).id).toBe(id);

  const [viewer, here, there] = await Promise.all([
    consoleOf(bot, 'viewer@example.com'),
    consoleOf(bot, 'worker@example.com'),
    consoleOf(other, 'worker@example.com'),
  ]);
  const card = await viewer.sees('I saw smoke');
  expect(card.buttons).toEqual(['Run live', 'Test run', 'Dismiss']);
  expect((await viewer.press(card, 'Run live'))?.text).toContain("can't start");
  const replies = await Promise.all([here, there, here].map((chat) => chat.press(card, 'Run live')));
  expect(replies.filter((reply) => reply?.text.includes('already started'))).toHaveLength(2);
  expect((await viewer.sees('started it as the live run')).buttons).toEqual([]);

  const [run, ...more] = await runsOf(bot);
  expect(more).toEqual([]);
  await bot.admin.until(run, 'awaiting_approval');
  await bot.advance('2h');
  expect(await call('get_proposal', { id })).toMatchObject({
    status: 'accepted',
    decided_by: 'worker@example.com',
    run: { mode: 'live', status: 'awaiting_approval', steps: [{ status: 'completed' }, { name: 'ask' }] },
  });
});

test('a proposal is tested once, and can then still be run live', async () => {
  const bot = await botForTest();
  const { call, propose } = await addAgent(bot);
  const { id } = await propose('smoke');
  const chat = await consoleOf(bot);
  const card = await chat.sees('I saw smoke');
  await chat.press(card, 'Test run');
  expect((await chat.press(card, 'Test run'))?.text).toContain('already tried this');
  const tested = await chat.sees('tried it in the test run');
  expect(tested.buttons).toEqual(['Run live', 'Dismiss']);
  expect((await call('get_proposal', { id })).status).toBe('open');

  await chat.press(tested, 'Run live');
  expect((await runsOf(bot)).map(({ mode }: { mode: string }) => mode).sort()).toEqual(['live', 'test']);
  expect(await call('get_proposal', { id })).toMatchObject({ status: 'accepted', run: { mode: 'live' } });
});

test('an acceptance that broke off after its run began is finished later, and is on the record once', async () => {
  const bot = await botForTest();
  const { call, propose } = await addAgent(bot);
  const { id } = await propose('smoke');
  const validate = (validator: object) => bot.app.database.db.command({ collMod: 'audit', validator });
  await validate({ action: { $ne: 'proposal.accept' } });
  const caller = await bot.app.services.callers.identify({ email: ADMIN, id: ADMIN }, 'slack');
  await expect(bot.app.services.proposals.accept(caller, id)).rejects.toThrow('failed validation');
  await validate({});
  await bot.advance('2h');

  expect(await call('get_proposal', { id })).toMatchObject({ status: 'accepted', decided_by: ADMIN });
  expect((await ok(bot.admin.get('audit?action=proposal.accept'))).items).toMatchObject([
    { actor: { id: ADMIN }, surface: 'slack', outcome: 'done', details: { id } },
  ]);
  expect(bot.errors.splice(0).filter((line) => !line.includes('failed validation'))).toEqual([]);
});

test('a proposal that is dismissed, outdated or expired starts nothing, and there is a limit to them', async () => {
  const bot = await botForTest();
  const { call, propose } = await addAgent(bot);
  const chat = await consoleOf(bot);
  const [first, second] = [await propose('one'), await propose('two')];
  await chat.press(await chat.sees('I saw one'), 'Dismiss');
  expect((await call('get_proposal', { id: first.id })).status).toBe('dismissed');
  await bot.addRunbook({ ...NOTE, description: 'Edited.' });
  expect((await chat.press(await chat.sees('I saw two'), 'Test run'))?.text).toContain('was edited');

  for (let n = 2; n < PROPOSAL_LIMITS.perHour; n += 1) await propose(`more ${n}`);
  expect(await propose('too many')).toContain('Try again in');
  await bot.advance('61m');
  expect((await call('get_proposal', { id: second.id })).status).toBe('expired');
  await chat.sees(({ text }) => text.includes('I saw two') && text.includes('has expired'));
  expect((await propose('later')).status).toBe('open');
  expect(await runsOf(bot)).toEqual([]);
});

async function withWebhook(isAllowed: boolean) {
  const target = await startHttpTarget();
  onTestFinished(target.close);
  const bot = await botForTest({ env: isAllowed ? { RUNBOOK_HTTP_ALLOW: target.origin } : {} });
  const agent = await addAgent(bot, { webhook_url: `${target.origin}/hook`, secret: SECRET });
  await ok(
    bot.admin.put('triggers/disk', alertTrigger({ runbook: undefined, agent: 'helper', channel: 'console' })),
  );
  return { target, bot, ...agent };
}

test('an incident reaches an agent signed, after a retry, and its proposal carries the incident', async () => {
  const { target, bot, propose } = await withWebhook(true);
  target.on('/hook', { status: 503 }, { status: 204 });
  await send(bot, 'disk', { alerts: [firing('a')] });
  await expect.poll(() => bot.advance('6s').then(() => target.requests), OFTEN).toHaveLength(2);
  const { headers, body } = target.requests[1]!;
  const signature = createHmac('sha256', SECRET)
    .update(`${headers['x-runbook-timestamp']}.${body}`)
    .digest('hex');
  expect(headers['x-runbook-signature']).toBe(`v1=${signature}`);
  expect(body).toBe(target.requests[0]!.body);
  expect((await bot.admin.delete('agents/helper')).status).toBe(409);

  await propose('a full disk', { incident: JSON.parse(body).incident.id });
  const chat = await consoleOf(bot);
  await chat.press(await chat.sees('I saw a full disk'), 'Test run');
  const run = await bot.admin.until((await runsOf(bot))[0], 'completed');
  expect(run).toMatchObject({ mode: 'test', trigger: { type: 'agent', alert: { name: 'DiskFull' } } });
});

test('a webhook that keeps failing is reported', async () => {
  const { target, bot } = await withWebhook(true);
  target.on('/hook', { status: 500 });
  await send(bot, 'disk', { alerts: [firing('a')] });
  await expect.poll(() => bot.advance('6m').then(() => target.requests), OFTEN).toHaveLength(5);
  await settled(bot, 'disk', { failed: 1 });
  await (await consoleOf(bot)).sees('HTTP 500');
});

test('a webhook on a private address that the operator has not listed is never called', async () => {
  const { target, bot } = await withWebhook(false);
  await send(bot, 'disk', { alerts: [firing('a')] });
  expect((await settled(bot, 'disk', { failed: 1 })).history[0].reason).toContain('RUNBOOK_HTTP_ALLOW');
  expect(target.requests).toEqual([]);
});
