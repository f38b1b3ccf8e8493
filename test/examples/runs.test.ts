import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { type HttpTarget, startHttpTarget } from '../fakes/http-target.ts';
import { type FakeSsm, startFakeSsm } from '../fakes/ssm/index.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { ADMIN, type Bot, startBot } from '../support/bot.ts';
import { createEstate, HOSTS, revision } from './estate.ts';
import { EXAMPLES } from './files.ts';
import { createMachine } from './machine.ts';

const ACTIONS = [
  'ssm:SendCommand',
  'rds:DescribeDBClusters',
  'rds:FailoverDBCluster',
  'ecs:Describe*',
  'ecs:UpdateService',
  'elasticloadbalancing:DescribeTargetHealth',
  'elasticloadbalancing:DeregisterTargets',
  'elasticloadbalancing:RegisterTargets',
];
const ANSWERS = { choose: { days: 3 }, triage: { severity: 'SEV1', impact: 'Nobody can pay.' } };
const STARTABLE = Object.keys(EXAMPLES).filter((slug) => !EXAMPLES[slug].callable_only);
const PATIENTLY = { timeout: 30_000, interval: 20 };

const machine = createMachine();
let bot: Bot;
let ssm: FakeSsm;
let web: HttpTarget;
let editor: ApiClient;
let estate: ReturnType<typeof createEstate>;

beforeAll(async () => {
  [ssm, web] = await Promise.all([startFakeSsm({ now: () => bot.clock() }), startHttpTarget()]);
  vi.stubEnv('AWS_ENDPOINT_URL', ssm.url);
  bot = await startBot({ env: { RUNBOOK_HTTP_ALLOW: web.origin } });
  editor = await bot.member('editor');
  const connections = {
    prod: { type: 'aws', region: 'eu-west-1', actions: ACTIONS },
    staging: { type: 'aws', region: 'eu-west-2', actions: ACTIONS },
    status: { type: 'http', base_url: web.origin },
    pagerduty: { type: 'http', base_url: web.origin, secrets: { routing_key: 'a-routing-key' } },
  };
  for (const [name, connection] of Object.entries(connections))
    await ok(bot.admin.put(`connections/${name}`, connection));
  for (const slug of ['page-on-call', ...STARTABLE]) await bot.addRunbook(EXAMPLES[slug]);
  web.on('/health/checkout', { body: { status: 'ok' } });
  web.on('/components', { body: { components: [{ name: 'payments', status: 'major_outage' }] } });
  web.on('/deploys', { body: { deploys: [] } });
});

beforeEach(async () => {
  estate = createEstate(ssm.aws);
  machine.reset();
  const instances = HOSTS.map((id) => ({ id, tags: { Role: 'edge' }, env: { ...machine.env } }));
  ssm.instances.splice(0, Infinity, ...instances);
  web.requests.length = 0;
  // Refills the AWS rate limit.
  await bot.advance('1m');
});

afterAll(async () => {
  await bot.stop();
  await Promise.all([ssm.close(), web.close()]);
  machine.remove();
});

const start = (slug: string, mode = 'live', more = {}) =>
  bot.admin.start(slug, { ...EXAMPLES[slug].tests[0].inputs, ...more }, mode);
const stepOf = (run, name: string) => run.steps.find((step) => step.name === name);
const pages = () => web.requestsTo('/v2/enqueue').map(({ body }) => JSON.parse(body));

/** An editor approves and answers whatever is asked, and waits pass, until the run has this status. */
function follow({ id }: { id: string }, status = 'completed') {
  return vi.waitFor(async () => {
    const run = await ok(editor.get(`runs/${id}`));
    if (run.status === 'awaiting_approval') await ok(editor.act(run, 'approve'));
    if (run.status === 'awaiting_input')
      await ok(editor.act(run, 'answer', { answers: ANSWERS[run.waiting.step] }));
    if (run.steps.some((step) => step.type === 'wait' && step.status === 'running')) await bot.advance('1m');
    expect(run.status, run.steps.map(({ error }) => error).join(' ')).toBe(status);
    return run;
  }, PATIENTLY);
}

test.each(STARTABLE)('a test run of %s completes and changes nothing', async (slug) => {
  await follow(await start(slug, 'test'));
  expect(ssm.aws.calls.filter(({ action }) => !/:(Describe|GetCallerIdentity)/.test(action))).toEqual([]);
  expect(web.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  expect(machine.changes()).toEqual([]);
});

describe('a live run', () => {
  test('of the tour reports what it pretended to clear', async () => {
    expect(stepOf(await follow(await start('hello')), 'report').output.message).toContain('Cleared 13%');
  });

  test('fails a database over once, in the chosen account, when someone else approves', async () => {
    const run = await start('rds-failover', 'live', { environment: 'staging' });
    await bot.admin.until(run, 'awaiting_approval');
    expect((await bot.admin.act(run, 'approve')).status).toBe(403);
    await expect(start('rds-failover', 'live', { environment: 'staging' })).rejects.toThrow('409');
    await follow(run);
    expect(estate.writer).toBe('orders-2');
    expect(ssm.aws.calls.filter(({ action }) => action === 'rds:FailoverDBCluster')).toMatchObject([
      { region: 'eu-west-2' },
    ]);
  });

  test('frees a disk of the logs that are older than the answer', async () => {
    const run = await follow(await start('full-disk'));
    expect(stepOf(run, 'measure').output).toMatchObject({ percent: 96, rotated_mb: 3 });
    expect(machine.changes()).toEqual([
      expect.stringMatching(/find \/var\/log .* -mtime \+3 -print -delete$/),
    ]);
    expect(stepOf(run, 'report').output.message).toContain('58% full');
  });

  test('restarts each host, and puts it back before it takes the next', async () => {
    const run = await follow(await start('rolling-restart'));
    const changes = ssm.aws.calls.flatMap(({ action }) => /Deregister|Register|Send/.exec(action) ?? []);
    expect(changes).toEqual(HOSTS.flatMap(() => ['Deregister', 'Send', 'Register']));
    expect(machine.changes().filter((line) => line.includes('restart'))).toEqual(
      HOSTS.map((host) => `${host} systemctl restart nginx`),
    );
    expect(stepOf(run, 'each_host').output.results).toEqual(HOSTS);
  });

  test('pages about a restart that failed, and puts the host back when it is cancelled', async () => {
    ssm.instances[0].env!.SYSTEMCTL_EXIT = '1';
    const run = await follow(await start('rolling-restart'), 'paused');
    expect(estate.registered).toEqual(new Set([HOSTS[1]]));
    await bot.advance('10m');
    await expect.poll(pages, PATIENTLY).toMatchObject([{ routing_key: 'a-routing-key' }]);
    await ok(editor.act(run, 'cancel'));
    await follow(run, 'cancelled');
    expect(estate.registered).toEqual(new Set(HOSTS));
    expect(machine.changes()).toHaveLength(1);
  });

  test('rolls a service back by one revision', async () => {
    const run = await follow(await start('ecs-rollback'));
    expect(estate.taskDefinition).toBe(revision(41));
    expect(stepOf(run, 'healthy').output.state).toBe('ok');
  });

  test("briefs an incident's channel, and pages under that channel's name", async () => {
    const { services, runner } = bot.app;
    const caller = await services.callers.identify({ email: ADMIN, id: ADMIN }, 'api');
    const rehearsal = await follow(await start('incident-kickoff', 'test'));
    const { run: template, definitions } = await services.runs.get(caller, rehearsal.id);
    const { trigger } = EXAMPLES['incident-kickoff'].tests[0];
    const started = await runner.startRun({ ...template.header, definitions, mode: 'live', trigger });
    const run = await follow(started.run.header);
    expect(stepOf(run, 'brief').output.message).toBe(
      'Failing: payments\nDeployed in the last two hours: nothing',
    );
    expect(pages()).toMatchObject([{ payload: { summary: '#inc-checkout: Nobody can pay.' } }]);
  });

  test('speaks of certificates only when one expires', async () => {
    expect(stepOf(await follow(await start('certificate-check')), 'warn').status).toBe('skipped');
    ssm.instances[1].env!.EXPIRES = 'soon';
    expect(stepOf(await follow(await start('certificate-check')), 'warn').output.message).toBe(
      `These certificates expire within 21 days:\n${HOSTS[1]}: Jan  9 00:00:00 2030 GMT`,
    );
  });
});
