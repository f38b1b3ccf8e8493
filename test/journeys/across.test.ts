import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';
import { signInToConsole } from '../support/console-client.ts';
import { type Followed, useStage } from './stage.ts';
import { approval, gated } from './steps.ts';

const stage = useStage(['slack-socket', 'teams', 'console']);
const rooms = () => ({ slack: stage.rooms[0]!, teams: stage.rooms[1]!, web: stage.rooms[2]! });

/** The request in the thread, and with each approver on each surface. */
const copiesOf = (run: Followed, wanted: string | RegExp) =>
  Promise.all([
    run.thread(wanted),
    ...stage.rooms.flatMap(({ bob, carol }) => [bob, carol].map((person) => person.has(run.tag, wanted))),
  ]);

test.each(['in Teams', 'by API'])(
  'a run started in Slack is approved %s, and every copy says so',
  async (how) => {
    const { bob } = rooms().teams;
    const runbook = await stage.runbook(gated());
    const run = await stage.start(runbook);
    await copiesOf(run, 'Approval needed');
    if (how === 'in Teams') await bob.presses(await bob.has(run.tag, 'Approval needed'), 'Approve');
    else await ok((await stage.bot.as('bob@example.com')).act(run, 'approve'));

    await run.card('Completed');
    expect((await copiesOf(run, /bob.* approved\./)).flatMap(({ buttons }) => buttons)).toEqual([]);
    expect(runbook.sent('restart')).toHaveLength(1);
  },
);

test('one approver counts once toward a quorum, on however many surfaces, and every copy shows the count', async () => {
  const { slack, teams, web } = rooms();
  const runbook = await stage.runbook(gated({ quorum: 2 }));
  const run = await stage.start(runbook);
  await copiesOf(run, '0 of 2 approvals');
  await slack.bob.presses(await run.card('0 of 2 approvals'), 'Approve');
  await copiesOf(run, /1 of 2 approvals.*bob.* approved/s);
  await teams.bob.presses(await teams.bob.has(run.tag, '1 of 2'), 'Approve');
  await teams.bob.reads('You have approved already');
  await run.card('Awaiting approval', '1 of 2 approvals');
  expect(runbook.sent('restart')).toEqual([]);

  await web.carol.presses(await web.carol.has(run.tag, '1 of 2'), 'Approve');
  await run.card('Completed', 'approved by bob, carol');
});

test('an approval that nobody decides goes to more people, who can then give it', async () => {
  const { carol } = rooms().teams;
  const run = await stage.start(
    await stage.runbook(
      gated({
        approvers: { members: ['bob@example.com'] },
        expires_after: '5m',
        on_expiry: 'escalate',
        escalate_to: { members: ['carol@example.com'] },
      }),
    ),
  );
  await run.thread('more people are asked');
  await carol.types(`approve ${run.number}`);
  await carol.reads("doesn't name you");

  await stage.bot.advance('5m');
  expect((await run.thread('Nobody decided in time')).pings).toContain('carol');
  await carol.presses(await carol.has(run.tag, 'Nobody decided in time'), 'Approve');
  await run.card('Completed', 'approved by carol');
  await stage.bob.has(run.tag, 'carol approved.');
});

test('the starter is refused by Slack, Teams, the web, the API and Skip, and each refusal is audited', async () => {
  const { bot } = stage;
  const { slack, teams, web } = rooms();
  const runbook = await stage.runbook(gated({ approvers: { roles: ['editor'] }, allow_self: false }));
  const run = await stage.start(runbook);
  const card = await run.card('Awaiting approval');
  for (const { alice } of [slack, teams, web]) {
    await alice.types(`approve ${run.number}`);
    await alice.reads('You started this run');
  }
  expect((await (await bot.as('alice@example.com')).act(run, 'approve')).status).toBe(403);
  await slack.alice.presses(card, 'Skip');
  await slack.alice.reads('You started this run');

  const { items } = await ok(bot.admin.get('audit'));
  const refusals = items.filter(({ reason }: any) => reason?.includes('You started this run'));
  expect(refusals.map(({ surface }: any) => surface)).toEqual(['slack', 'api', 'console', 'teams', 'slack']);
  expect(runbook.sent('restart')).toEqual([]);
});

test("a run of another project that is started in the console shows in that project's console alone", async () => {
  const { bot } = stage;
  const { alice, driver } = rooms().web;
  await ok(bot.admin.post('/projects', { name: 'payments' }));
  const payments = await bot.as(ADMIN, 'payments');
  await ok(payments.put('members/alice@example.com', { role: 'editor' }));
  await ok(payments.put('runbooks/refund', { name: 'Refund', steps: [approval({ approvers: undefined })] }));
  await ok(payments.put('runbooks/refund/status', { status: 'active' }));
  await alice.types('run payments/refund --live');
  await alice.reads('Started payments/refund live');

  const link = await bot.app.services.operator.signInLink('alice@example.com', 'payments');
  const there = await signInToConsole(() => bot.url, link, { project: 'payments' });
  await expect.poll(async () => (await there.messages()).length).toBe(3);
  const here = [...(await driver.channel()), ...(await alice.news())];
  expect(here.filter(({ text }) => text.includes('Refund'))).toEqual([]);
});
