import { expect, test, vi } from 'vitest';
import { signInToConsole } from '../../support/console-client.ts';
import type { Stage } from '../stage.ts';
import { approval, BROKEN, gated, post } from '../steps.ts';

export function words(stage: Stage) {
  test('the words that only look answer in private', async () => {
    const { alice, victor } = stage;
    const runbook = await stage.runbook([post('health'), approval()], {
      tags: ['edge'],
      description: 'Restarts nginx when the health check fails.',
      knowledge: 'It does not help with a full disk.',
    });
    await alice.types(`test ${runbook.slug}`);
    const run = await stage.follow(runbook);
    await run.card('[TEST]', 'Awaiting approval');

    const answers = {
      status: ['Unfinished runs', run.tag],
      [`status #${run.number}`]: [run.tag, 'step 2 of 2'],
      [`logs ${run.number} health`]: ['Logs of run', 'health · not sent'],
      [`history ${runbook.slug}`]: [`Runs of ${runbook.slug}`, run.tag],
      'list #edge': [runbook.slug, 'Restarts nginx'],
      [`show ${runbook.slug}`]: ['health', 'full disk'],
      whoami: ['victor@example.com, a viewer'],
      staus: ['"staus"', 'status'],
      [`show w${runbook.slug}`]: ['There is no runbook', `"${runbook.slug}"`],
    };
    for (const [typed, wanted] of Object.entries(answers)) {
      await victor.types(typed);
      await victor.reads(...wanted);
    }
    expect((await stage.driver.channel()).at(-1)!.text).toMatch(run.tag);
  });

  test.each(['by number', 'in the thread'])('the words that act do as the buttons, %s', async (how) => {
    const { bob } = stage;
    const runbook = await stage.runbook([
      approval(),
      post('restart'),
      { name: 'where', type: 'ask', message: 'Where next?', fields: { region: { type: 'string' } } },
      { name: 'check', type: 'ask', message: 'Check {{ steps.where.region }}.' },
    ]);
    stage.target.on(runbook.path('restart'), BROKEN);
    const run = await stage.start(runbook);
    async function say(shown: string, word: string, rest = '') {
      const card = await run.card(shown);
      await (how === 'by number'
        ? bob.types(`${word} ${run.number} ${rest}`)
        : bob.types(`${word} ${rest}`, card));
    }

    await say('Awaiting approval', 'reject', 'too early');
    await run.thread('rejected.', 'too early');
    await say('Paused', 'retry');
    await say('Awaiting approval', 'approve', 'now is fine');
    await run.thread('approved.', 'now is fine');
    await say('status 503', 'skip');
    await say('Where next?', 'answer', 'region=west');
    await say('Check west.', 'cancel', 'wrong cluster');
    await bob.presses(await bob.reads(`Cancel run #${run.number}?`), 'Go back');
    await bob.reads('Nothing was changed');
    await say('Check west.', 'cancel', 'wrong cluster');
    await bob.presses(await bob.reads(`Cancel run #${run.number}?`), 'Cancel run');
    expect((await run.card('Cancelled')).text).toContain('wrong cluster');
  });

  test('a comment typed without a run number goes with the run that is then chosen', async () => {
    const { carol, bot } = stage;
    const run = await stage.start(await stage.runbook(gated()));
    // Earlier stories leave runs waiting, and each would have an Approve button of its own.
    await vi.waitFor(async () => {
      const { items } = (await bot.admin.get('runs?status=awaiting_approval')).body;
      for (const other of items) if (other.id !== run.id) await bot.admin.act(other, 'cancel');
      expect(items).toMatchObject([{ id: run.id }]);
    }, 30_000);
    await carol.types('approve checked the dashboards');
    const offer = await carol.reads('Which run?', 'checked the dashboards', run.tag);
    expect(new Set(offer.buttons)).toEqual(new Set(['Approve', 'Details']));
    await carol.presses(offer, 'Approve');
    await run.thread('approved.', 'checked the dashboards');
  });

  test('a viewer is offered only what they can do', async () => {
    const { victor, alice } = stage;
    await stage.runbook(gated());
    await alice.types('help');
    await alice.reads('What you can type', '--live', 'approve');
    await victor.types('help');
    expect((await victor.reads('What you can type', 'status')).text).not.toMatch(
      /--live|approve|cancel|retry/,
    );
    await victor.types('run');
    expect((await victor.reads('As a viewer')).buttons).toEqual([]);
  });

  test('previewing every link changes nothing, and the sign-in link still works, once', async () => {
    const { bob, bot } = stage;
    const run = await stage.start(await stage.runbook(gated()));
    const request = await bob.has('Approval needed', run.tag);
    await bob.types('login');
    const [link] = (await bob.reads('signs you in')).links;
    const links = [link!, ...request.links, ...(await run.card('Awaiting approval')).links];
    for (const url of links.filter((each) => each.startsWith(bot.url)))
      for (const method of ['HEAD', 'GET']) await (await fetch(url, { method })).text();

    await bot.admin.until(run, 'awaiting_approval');
    const page = await signInToConsole(() => bot.url, link!);
    expect((await page.type('whoami'))!.text).toContain('bob@example.com');
    await expect(signInToConsole(() => bot.url, link!)).rejects.toThrow('has been used');
  });

  test('someone who reads Japanese is answered in it, while the shared card stays in English', async () => {
    const { jun } = stage;
    const runbook = await stage.runbook([post('restart')], { name: 'ウェブ層の再起動' });
    await jun.types(`ｒｕｎ　${runbook.slug}`);
    const confirmation = await jun.reads('ウェブ層の再起動');
    expect(confirmation.buttons).toEqual(['本番実行', 'テスト実行']);
    await jun.presses(confirmation, '本番実行');
    await (await stage.follow(runbook)).card('ウェブ層の再起動', 'Completed');
  });
}
