import { expect, test } from 'vitest';
import type { Stage } from '../stage.ts';
import { approval, gated, post } from '../steps.ts';

export function deciding(stage: Stage) {
  test('an approver is shown in private what runs next, and approving there settles every copy', async () => {
    const { bob, carol } = stage;
    const runbook = await stage.runbook(
      [
        post('health', { method: 'GET' }),
        approval({ expires_after: '15m' }),
        post('restart', { body: { host: '{{ inputs.host }}' } }),
      ],
      { inputs: { host: { type: 'string' } } },
    );
    const run = await stage.start(runbook, 'host=web-1');
    await run.card('Awaiting approval', 'Restart nginx on the web tier?');
    const { pings = ['bob', 'carol'] } = await run.thread('Approval needed');
    expect(pings).toEqual(['bob', 'carol']);
    await carol.has('Approval needed', run.tag);

    await bob.presses(await bob.has(run.tag, /What runs next.*restart.*"host": ?"web-1"/s), 'Approve');
    await run.card('Completed', 'approved by bob');
    for (const copy of [
      run.thread('approved.'),
      bob.has(run.tag, 'approved.'),
      carol.has(run.tag, 'approved.'),
    ])
      expect((await copy).buttons).toEqual([]);
    expect(runbook.sent('restart')).toEqual(['{"host":"web-1"}']);
  });

  test('a rejection with a comment pauses the run, and an old button does nothing to the next request', async () => {
    const { alice, bob } = stage;
    const runbook = await stage.runbook(gated());
    const run = await stage.start(runbook);
    const old = await run.thread('Approval needed');
    await bob.presses(old, 'Reject with a comment');
    await bob.submits(await bob.reads('Comment'), 'Reject', { Comment: 'Not at peak time' });
    await run.thread('bob', 'rejected.', 'Not at peak time');
    await run.card('Paused', 'Not at peak time');

    await alice.presses(await run.thread('Rejected: confirm', 'Not at peak time'), 'Request approval again');
    const card = await run.card('Awaiting approval', 'attempt 2');
    await bob.presses(old, 'Approve');
    await bob.reads(/already|nothing to approve/);
    expect(runbook.sent('restart')).toEqual([]);

    await bob.presses(card, 'Approve');
    await run.card('Completed');
  });

  test('of two people pressing at once, one wins and the other is told who did', async () => {
    const { bob, carol } = stage;
    const runbook = await stage.runbook(gated());
    const run = await stage.start(runbook);
    const card = await run.card('Awaiting approval');
    await Promise.all([bob.presses(card, 'Approve'), carol.presses(card, 'Approve')]);
    const [, winner] = /approved by (bob|carol)/.exec((await run.card('Completed')).text)!;
    await (winner === 'bob' ? carol : bob).reads(`${winner}@example.com has already approved`);
    expect(runbook.sent('restart')).toHaveLength(1);
  });

  test('a worker, a stranger and a guest are refused in private, and nothing changes', async () => {
    const { wendy, sam, gus, bot } = stage;
    const runbook = await stage.runbook(gated({ approvers: { roles: ['editor'] } }));
    const run = await stage.start(runbook, '', wendy);
    const request = await run.thread('Approval needed');
    for (const label of ['Approve', 'Skip']) {
      await wendy.presses(request, label);
      await wendy.reads(/can't approve|Only admins and editors/, 'Ask');
    }
    const refused = /not a member.*Ask an admin|not signed in/;
    for (const outsider of [sam, gus]) {
      await outsider.presses(request, 'Approve');
      await outsider.reads(refused);
      await outsider.types(`run ${runbook.slug} --live`);
      await outsider.reads(refused);
    }
    await bot.admin.until(run, 'awaiting_approval');
    expect(await stage.runsOf(runbook)).toHaveLength(1);
    expect(await run.replies()).toHaveLength(1);
  });

  test('a question is answered in a form, and a task is ticked off', async () => {
    const { bob } = stage;
    const fields = { region: { type: 'choice', choices: ['east', 'west'] }, ticket: { type: 'string' } };
    const runbook = await stage.runbook([
      { name: 'where', type: 'ask', message: 'Fail over to which region?', fields },
      { name: 'announce', type: 'ask', message: 'Update the status page.' },
      post('failover', { body: '{{ steps.where.region }} {{ steps.where.ticket }}' }),
    ]);
    const run = await stage.start(runbook);
    await bob.presses(await run.thread('Answer needed', 'which region?'), 'Answer');
    await bob.submits(await bob.reads('which region?', 'ticket'), 'Answer', {
      region: 'west',
      ticket: 'OPS-7',
    });
    await run.thread('answered.', 'west', 'OPS-7');
    await bob.presses(await run.card('Update the status page.'), 'Done');
    await run.card('Completed');
    expect(runbook.sent('failover')).toEqual(['west OPS-7']);
  });

  test("a child's approval is asked for and given in the parent's thread", async () => {
    const child = await stage.runbook(gated(), { name: 'Restart one host' });
    const runbook = await stage.runbook([{ name: 'one', type: 'call', runbook: child.slug }, post('verify')]);
    const run = await stage.start(runbook);
    await run.thread('Approval needed', 'Restart one host', /restart.*back in Restart the web tier.*verify/s);
    await stage.bob.types('approve', await run.card('Awaiting approval', 'Restart one host'));
    await run.card('Completed');
    expect([child.sent('restart'), runbook.sent('verify')]).toEqual([[''], ['']]);
  });
}
