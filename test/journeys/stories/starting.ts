import { expect, test } from 'vitest';
import type { Stage } from '../stage.ts';
import { approval, gated, post } from '../steps.ts';

const HOST = {
  inputs: { host: { type: 'string', pattern: '^web-\\d+$', description: 'The host to restart' } },
};

export function starting(stage: Stage) {
  test('from the picker, through a form with a mistake and a confirmation, to a live run', async () => {
    const { alice } = stage;
    const runbook = await stage.runbook([post('restart', { body: '{{ inputs.host }}' })], HOST);
    await alice.types('');
    await alice.picks(await alice.reads('Which runbook?'), runbook);
    await alice.submits(await alice.reads('Nothing runs until you confirm'), 'Review', { host: 'db-1' });
    const form = await alice.reads('Nothing runs until you confirm', 'db-1');
    expect(form.errors).toEqual({ host: expect.stringMatching(/^"db-1" doesn't match/) });

    await alice.submits(form, 'Review', { host: 'web-1' });
    const confirmation = await alice.reads('Run “Restart the web tier”?', 'web-1');
    expect(confirmation.buttons).toEqual(['Run live', 'Test run', 'Change inputs']);
    expect(await stage.runsOf(runbook)).toEqual([]);

    await alice.presses(confirmation, 'Run live');
    const run = await stage.follow(runbook);
    await run.card('Completed', 'Live', 'web-1');
    await alice.presses(confirmation, 'Run live');
    await alice.reads(/already started/, run.tag);
    expect(runbook.sent('restart')).toEqual(['web-1']);
  });

  test('a test run sends nothing, and shows what it, its branches and its children would have sent', async () => {
    const { alice } = stage;
    const child = await stage.runbook([post('drain', { body: 'from the child' })], { name: 'Drain' });
    const runbook = await stage.runbook([
      { name: 'prepare', type: 'call', runbook: child.slug },
      {
        name: 'both',
        type: 'parallel',
        branches: ['east', 'west'].map((name) => ({ name, steps: [post(`in_${name}`)] })),
      },
      {
        name: 'each',
        type: 'for_each',
        items: ['from the loop'],
        steps: [post('check', { body: '{{ item }}' })],
      },
      post('restart', { body: 'from the parent' }),
    ]);
    await alice.types(`run ${runbook.slug}`);
    await alice.presses(await alice.reads('Run “Restart the web tier”?'), 'Test run');
    const run = await stage.follow(runbook);
    const unsent =
      /Not sent.*prepare › drain.*from the child.*in_east.*in_west.*from the loop.*from the parent/s;
    expect((await run.card('[TEST]', 'Completed')).text).toMatch(unsent);
    await alice.types(`status ${run.number}`);
    await alice.reads(unsent);
    expect([...child.sent('drain'), ...runbook.sent('restart')]).toEqual([]);
  });

  test('one card follows the run, links to its page, and has the news in its thread', async () => {
    const runbook = await stage.runbook([
      post('drain'),
      { name: 'tell', type: 'notify', message: 'It is back.' },
    ]);
    const drain = stage.target.hold(runbook.path('drain'));
    const run = await stage.start(runbook);
    const running = await run.card('Running', 'step 1 of 2');
    expect(running.links).toEqual([expect.stringMatching(`^${stage.bot.url}/.*/(${run.number}|${run.id})$`)]);

    drain.release();
    expect(await run.card('Completed')).toMatchObject({ id: running.id, buttons: ['Logs'] });
    await run.thread('Completed');
    expect((await run.replies()).map(({ text }) => text)).toEqual([
      expect.stringContaining('It is back.'),
      expect.stringContaining('Completed'),
    ]);
    expect(await run.cards()).toHaveLength(1);
  });

  test('a host that became a link, curly quotes and a long dash mean what was typed', async () => {
    const inputs = { host: { type: 'string' }, note: { type: 'string' } };
    const runbook = await stage.runbook([post('probe', { body: '{{ inputs.host }}|{{ inputs.note }}' })], {
      inputs,
    });
    await stage.alice.types(`Run ${runbook.slug} host=db.example.com note=“disk full” —live`);
    await (await stage.follow(runbook)).card('Completed', 'Live');
    expect(runbook.sent('probe')).toEqual(['db.example.com|disk full']);
  });

  test('a held lock refuses a second run, and names the holder', async () => {
    const runbook = await stage.runbook([approval()], { lock: { key: 'database' } });
    const holder = await stage.start(runbook);
    await holder.card('Awaiting approval');
    await stage.bob.types(`run ${runbook.slug} --live`);
    const refusal = await stage.bob.reads('holds the lock "database"', holder.tag, 'alice');
    expect(refusal.buttons).toEqual(["Open the run's thread"]);
    expect(await stage.runsOf(runbook)).toHaveLength(1);
  });

  test('after a restart, a request can still be approved, and the run queued behind it gets its turn', async () => {
    const runbook = await stage.runbook(gated(), { lock: { key: 'web', on_conflict: 'queue' } });
    const first = await stage.start(runbook);
    const request = await first.thread('Approval needed');
    const second = await stage.start(runbook);
    await second.card('Queued', 'Another run holds the lock web');

    await stage.restart();
    await stage.bob.presses(request, 'Approve');
    await first.card('Completed');
    await first.thread('bob', 'approved.');
    await second.card('Awaiting approval');
    expect(await first.cards()).toHaveLength(1);
    expect(runbook.sent('restart')).toHaveLength(1);
  });
}
