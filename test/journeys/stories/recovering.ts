import { expect, test } from 'vitest';
import type { Stage } from '../stage.ts';
import { approval, BROKEN, post } from '../steps.ts';

export function recovering(stage: Stage) {
  async function failing(...answers: (typeof BROKEN | object)[]) {
    const runbook = await stage.runbook([post('restart'), post('verify')]);
    stage.target.on(runbook.path('restart'), ...answers);
    const run = await stage.start(runbook);
    return { runbook, run, failure: await run.thread('Step failed: restart') };
  }

  test('a failure says what happened and what each button does, and each press retries once', async () => {
    const { wendy } = stage;
    const { runbook, run, failure } = await failing(BROKEN, BROKEN, {});
    expect(failure.text).toMatch(/status 503.*upstream is not ready.*Retry runs this step again/s);
    expect(failure.buttons).toEqual(['Retry', 'Skip', 'Logs', 'Cancel run']);
    expect(failure.pings ?? ['alice']).toEqual(['alice']);

    await wendy.presses(failure, 'Retry');
    const again = await run.thread('Step failed: restart', 'attempt 2');
    await wendy.presses(failure, 'Retry');
    await wendy.reads(/already retried|no such failed step/);
    await wendy.presses(again, 'Retry');
    await run.card('Completed');
    expect(runbook.sent('restart')).toHaveLength(3);
  });

  test('Skip goes on without the step', async () => {
    const { runbook, run, failure } = await failing(BROKEN);
    await stage.bob.presses(failure, 'Skip');
    await run.card('Completed', 'skipped by bob');
    expect([runbook.sent('restart'), runbook.sent('verify')]).toEqual([[''], ['']]);
  });

  test('Skip this item leaves the rest of one item, and goes on to the next', async () => {
    const steps = [post('restart'), post('verify', { body: '{{ item }}' })];
    const runbook = await stage.runbook(
      [{ name: 'each_host', type: 'for_each', items: '{{ inputs.hosts }}', steps }],
      { inputs: { hosts: { type: 'list' } } },
    );
    stage.target.on(runbook.path('restart'), {}, BROKEN, {});
    const run = await stage.start(runbook, 'hosts=web-1,web-2,web-3');
    await run.card('Paused', 'item 2 of 3: web-2');
    await stage.bob.presses(await run.thread('Step failed', 'item 2 of 3: web-2'), 'Skip this item');
    await run.card('Completed', 'skipped a failure on at least one item');
    await run.thread('Completed', 'A step failed on the way');
    expect(runbook.sent('verify')).toEqual(['web-1', 'web-3']);
  });

  test('Cancel run and skipping an approval ask first, and a clean-up that then fails is reported loudly', async () => {
    const runbook = await stage.runbook([approval(), post('restart')], { finally: [post('undrain')] });
    stage.target.on(runbook.path('undrain'), BROKEN);
    const run = await stage.start(runbook);
    const card = await run.card('Awaiting approval');
    expect(card.guarded).toEqual(['Skip', 'Cancel run']);

    await stage.wendy.presses(card, 'Cancel run');
    await run.card('Cancelled', /wendy.* cancelled the run/, 'Clean-up failed at undrain');
    const alarm = await run.thread('Clean-up failed: undrain', 'upstream is not ready');
    expect(alarm.pings ?? ['wendy', 'alice']).toEqual(['wendy', 'alice']);
    expect(runbook.sent('restart')).toEqual([]);
  });

  test('markup in output shows as text, and pings nobody', async () => {
    const body = '<!channel> @here [x](https://example.com) <at>bob</at>';
    const runbook = await stage.runbook([
      post('read', { on_failure: 'skip' }),
      { name: 'tell', type: 'notify', message: 'Got {{ steps.read.body }}' },
      post('write'),
    ]);
    for (const step of ['read', 'write']) stage.target.on(runbook.path(step), { status: 500, body });
    const run = await stage.start(runbook);
    expect((await run.thread(`Got ${body}`)).pings ?? []).toEqual([]);
    expect((await run.thread('Step failed', body)).pings ?? ['alice']).toEqual(['alice']);
  });

  test('a failure shows the last line of 12,000 characters, and Logs gives them all', async () => {
    const { bob } = stage;
    const lines = Array.from({ length: 400 }, (_, index) => `line ${index} of the output`.padEnd(29, '.'));
    const body = [...lines, 'FATAL: disk full'].join('\n');
    const { failure } = await failing({ status: 500, body });
    expect(failure.text).toContain('FATAL: disk full');
    await bob.presses(failure, 'Logs');
    expect((await bob.reads(lines[0]!)).text).toContain(body);
  });
}
