import { describe, expect, test } from 'vitest';
import { labelsOf, textOf } from '../views/reading.ts';
import { ANN, BO, broken, CHIE, createStage, gate, newsOf, PATIENTLY, say } from './stage.ts';

async function publishing() {
  const stage = await createStage();
  stage.publish();
  return stage;
}

describe('a run in a channel', () => {
  test('is one card, with its notices in order under it', async () => {
    const { slack, start, shown, delivery, outbox } = await publishing();
    const id = await start({ steps: [say('one'), say('two', { broadcast: true })] });
    await shown(id, 'completed');

    const [card, ...thread] = slack.messages;
    expect(newsOf(slack.messages)).toEqual(['Completed', 'one', 'two', 'Completed']);
    expect(thread.map((reply) => [reply.thread, reply.broadcast])).toEqual(
      [false, true, false].map((loud) => [card.id, loud]),
    );
    expect(await delivery.runOfThread({ service: 'slack', id: 'ops' }, card.id)).toBe(id);
    expect(await delivery.runOfThread({ service: 'teams', id: 'ops' }, card.id)).toBeUndefined();
    expect(await delivery.linkToRun(id)).toBe(`https://chat.example.com/ops/${card.id}`);
    expect(await outbox.countDocuments({ expiresAt: { $exists: false } })).toBe(0);
  });

  test('is not sent again when its entries are followed again', async () => {
    const { slack, start, shown, delivery, updates } = await publishing();
    const id = await start({ steps: [say('one'), gate()] });
    await shown(id, 'awaiting_approval');
    const calls = slack.calls.length;
    await Promise.all([...updates, ...updates].map(delivery.follower));
    await shown(id, 'awaiting_approval');
    expect(slack.calls).toHaveLength(calls);
  });

  test('keeps each failure as it was, with who dealt with it, through later attempts and rounds', async () => {
    const { slack, start, shown, reached, act, publish } = await createStage();
    const id = await start({
      steps: [{ name: 'each', type: 'for_each', items: ['x', 'y'], steps: [broken()] }],
    });
    for (const [action, by] of [
      ['retry', ANN],
      ['skip_item', BO],
    ]) {
      await reached(id, 'paused');
      await act(id, action, by, `${action} it`);
    }
    publish();
    await shown(id, 'paused');

    const [, first, second, third] = slack.messages.map(({ card }) => card);
    expect(textOf(first)).toMatch(/item 1 of 2: x\nFailure 1.\n🔁 ann@example.com retried. “retry it”$/);
    expect(textOf(second)).toMatch(
      /item 1 of 2: x · attempt 2\nFailure 2.\n.*bo@example.com skipped this item/,
    );
    expect(textOf(third)).toContain('item 2 of 2: y\nFailure 3.');
    expect([first, second, third].map((card) => labelsOf(card).length)).toEqual([0, 0, 5]);
  });

  test('reports a failed clean-up loudly, as it was in its round', async () => {
    const { slack, start, shown } = await publishing();
    const loop = {
      name: 'each',
      type: 'for_each',
      items: ['x', 'y'],
      steps: [{ name: 's', type: 'set', vars: {} }],
      finally: [broken()],
    };
    await shown(await start({ steps: [loop] }), 'completed');
    expect(slack.messages.filter(({ broadcast }) => broadcast).map(({ card }) => textOf(card))).toEqual([
      expect.stringMatching(/Clean-up failed: broken[\s\S]*x\nFailure 1/),
      expect.stringMatching(/Clean-up failed: broken[\s\S]*y\nFailure 2/),
    ]);
  });

  const untidy = { steps: [gate()], finally: [broken()] };
  test.each([
    ['its own clean-up', untidy, BO, ['@bo@', '@ann@']],
    [
      "a callee's clean-up",
      { steps: [{ name: 'sub', type: 'call', runbook: 'untidy' }] },
      BO,
      ['@bo@', '@ann@'],
    ],
    ['the clean-up, and the starter only once', untidy, ANN, ['@ann@']],
  ])('tells whoever cancelled it of a failure in %s', async (_, main, by, notified) => {
    const { slack, start, shown, act } = await publishing();
    const id = await start(main, { others: { untidy } });
    await expect.poll(() => newsOf(slack.in('ops')), PATIENTLY).toContain('Approval needed: gate');
    await act(id, 'cancel', by);
    await shown(id, 'cancelled');
    const alarm = slack.messages.find(({ broadcast }) => broadcast);
    expect(textOf(alarm.card).match(/@\w+@/g)).toEqual(notified);
  });

  test("has its child's request in its own thread, closed by a cancel of the parent", async () => {
    const { slack, start, shown, act } = await publishing();
    const id = await start(
      { steps: [{ name: 'sub', type: 'call', runbook: 'child' }] },
      { others: { child: { steps: [gate()] } } },
    );
    await expect
      .poll(() => newsOf(slack.in('ops')), PATIENTLY)
      .toEqual(['Awaiting approval', 'Approval needed: gate']);
    await act(id, 'cancel', ANN);
    await shown(id, 'cancelled');
    expect(newsOf(slack.in('ops'))).toEqual(['Cancelled', 'No longer waiting: gate', 'Cancelled']);
    expect(textOf(slack.in('ops')[1].card)).toContain('ann@example.com cancelled the run');
  });

  test('stays out of chat if it is quiet, until it needs a person', async () => {
    const { slack, start, shown } = await publishing();
    await shown(await start({ steps: [{ name: 's', type: 'set', vars: {} }] }, { quiet: true }), 'completed');
    expect(slack.calls).toEqual([]);
    await shown(await start({ steps: [broken()] }, { quiet: true }), 'paused');
    expect(newsOf(slack.messages)).toEqual(['Paused', 'Step failed: broken']);
  });
});

describe('private messages', () => {
  test('ask each approver on every service, in their language, and every copy is updated', async () => {
    const { slack, teams, start, shown, act } = await publishing();
    const id = await start({
      steps: [gate({ approvers: { roles: ['editor'], members: [CHIE] }, allow_self: false })],
    });
    await shown(id, 'awaiting_approval');
    expect(teams.messages.map(({ channel }) => channel).sort()).toEqual([`@${BO}`, `@${CHIE}`]);
    expect(newsOf(slack.in(`@${CHIE}`))).toEqual(['承認依頼: gate']);

    await act(id, 'approve', BO, 'go');
    await shown(id, 'completed');
    for (const { card } of [slack.in('ops')[1], ...slack.in(`@${BO}`), ...teams.in(`@${BO}`)]) {
      expect(textOf(card)).toContain('bo@example.com approved. “go”');
      expect(labelsOf(card)).toEqual([]);
    }
  });

  test('go to more people on escalation and on a reminder, and close on expiry', async () => {
    const stage = await publishing();
    const { slack, start, shown, runner } = stage;
    const escalating = gate({
      expires_after: '1h',
      on_expiry: 'escalate',
      escalate_to: { members: [BO, CHIE] },
    });
    const id = await start({ on_attention: { after: '30m', to: { members: [ANN] } }, steps: [escalating] });
    await shown(id, 'awaiting_approval');
    stage.ahead = 3_700_000;
    await runner.sweep();
    await expect.poll(() => textOf(slack.in(`@${CHIE}`)[0]?.card), PATIENTLY).toContain('依頼先を広げました');
    await expect
      .poll(() => textOf(slack.in(`@${ANN}`)[0]?.card), PATIENTLY)
      .toContain('has been waiting since');

    stage.ahead *= 2;
    await runner.sweep();
    await shown(id, 'paused');
    expect(slack.in(`@${BO}`).map(({ card }) => textOf(card))).toEqual([
      expect.stringContaining('Nobody approved within 2 hr'),
    ]);
  });

  test('are not sent for a request that was decided before they could be', async () => {
    const { slack, start, shown, act, publish, reached, delivery } = await createStage();
    publish();
    await delivery.stop();
    const id = await start({ steps: [gate()] });
    await reached(id, 'awaiting_approval');
    await act(id, 'approve');
    await reached(id, 'completed');
    publish();
    await shown(id, 'completed');
    expect(slack.in(`@${BO}`)).toEqual([]);
  });

  test('tell the starter when a run without a channel pauses; one that simply runs stores nothing', async () => {
    const { slack, start, shown, outbox } = await publishing();
    await shown(await start({ steps: [say('one')] }, { channel: undefined }), 'completed');
    expect(await outbox.countDocuments()).toBe(0);
    await shown(await start({ steps: [broken()] }, { channel: undefined }), 'paused');
    expect(newsOf(slack.in(`@${ANN}`))).toEqual(['Step failed: broken']);
  });
});

test('notify reaches roles and channels, and tells the thread of those that it could not', async () => {
  const { slack, teams, start, shown } = await publishing();
  slack.closed.add('#typo');
  const to = { roles: ['admin'], channels: ['#db', 'teams:General', '#typo', 'console:x'] };
  await shown(await start({ steps: [say('hello', { to })] }), 'completed');
  expect([slack.in('#db'), teams.in('General'), slack.in(`@${CHIE}`)].map(newsOf)).toEqual([
    ['hello'],
    ['hello'],
    ['hello'],
  ]);
  expect(teams.in('#db')).toEqual([]);
  expect(newsOf(slack.in('ops')).join()).toMatch(/console:x was not delivered.*#typo was not delivered/);
});

test('a run in the console notifies a bare channel on the services that have it', async () => {
  const { slack, teams, start, reached } = await publishing();
  teams.closed.add('#db');
  const steps = [say('hello', { to: { channels: ['#db'] } })];
  await reached(await start({ steps }, { channel: { service: 'console', id: 'default' } }), 'completed');
  await expect.poll(() => newsOf(slack.in('#db')), PATIENTLY).toEqual(['hello']);
});
