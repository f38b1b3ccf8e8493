import { describe, expect, it, vi } from 'vitest';
import { encodePress } from '../../../src/views/press.ts';
import { formOf, labelsOf, PATIENTLY, textOf, useRoom } from './room.ts';

const room = useRoom();
const [admin, editor] = [room.person('admin'), room.person('editor')];
const [worker, viewer] = [room.person('worker'), room.person('viewer')];
const GATE = { name: 'gate', type: 'approval', message: 'Go ahead?' };
const until = (run: { id: string }, expected: string | object) => room.bot.admin.until(run, expected);
const atGate = () => room.runUntil('awaiting_approval', [GATE]);

describe('typed acts', () => {
  it('go to the thread’s run, where a leading number is the comment', async () => {
    const [other, run] = [await atGate(), await atGate()];
    const comment = `${other.number} hosts are fine`;
    expect(await editor.say(`approve ${comment}`, { thread: run.id })).toEqual({ kind: 'none' });
    await until(run, { status: 'completed', steps: [{ output: { comment } }] });
    await until(other, 'awaiting_approval');

    expect(textOf(await editor.say(`approve #${other.number}`, { thread: run.id }))).toContain(
      'You approved',
    );
    await until(other, 'completed');
  });

  it('do nothing when all that follows in a thread is another run’s number', async () => {
    const [other, run] = [await atGate(), await atGate()];
    expect(textOf(await editor.say(`approve ${other.number}`, { thread: run.id }))).toContain(
      `Write #${other.number}`,
    );
    await Promise.all([run, other].map((waiting) => until(waiting, 'awaiting_approval')));
    await editor.say(`approve ${run.number}`, { thread: run.id });
    await until(run, 'completed');
  });

  it('are not guessed outside a thread, which offers the runs that fit', async () => {
    const paused = await room.runUntil('paused', [room.failing('call').step]);
    const run = await atGate();
    const offer = await editor.say('approve');
    expect(textOf(offer)).toMatch(new RegExp(`#${run.number} .*\n.*Go ahead\\?`));
    expect(textOf(offer)).not.toContain(`#${paused.number} `);
    await until(run, 'awaiting_approval');

    expect(await editor.press(offer, 'Approve')).toMatchObject({ kind: 'card', replaces: true });
    await until(run, 'completed');
    expect(textOf(await editor.say('answer'))).toContain('There is no run for "answer"');
  });

  it('count once when they are delivered again, though the step has failed again', async () => {
    const { step, path } = room.failing('call');
    const run = await room.runUntil('paused', [step]);
    const deliver = () => worker.say(`retry ${run.number}`, { eventId: 'retry-1' });
    await Promise.all([deliver(), deliver()]);
    await until(run, 'paused');
    expect(await deliver()).toEqual({ kind: 'none' });
    await until(run, 'paused');
    expect(room.target.requestsTo(path)).toHaveLength(2);
  });

  it('are not repeated after a delivery that never ended, and the person is told to look', async () => {
    const run = await atGate();
    const { services } = room.bot.app;
    const act = vi.fn(() => new Promise<never>(() => undefined));
    const dying = room.chat({ services: { ...services, runs: { ...services.runs, act } } });
    const speaker = admin.speaker();
    void dying.say(`approve ${run.number}`, speaker);
    await expect.poll(() => act, PATIENTLY).toHaveBeenCalled();
    expect(textOf(await admin.say(`approve ${run.number}`, speaker))).toContain('Check "status"');
    await until(run, 'awaiting_approval');
  });

  it('do nothing when they name another step than the one that waits', async () => {
    const { step, path } = room.failing('call');
    const run = await room.runUntil('paused', [{ name: 'drain', type: 'set', vars: { a: 1 } }, step]);
    for (const words of ['retry drain', 'retry from drain please', `skip #${run.number} Drain.`])
      expect(textOf(await worker.say(words, { thread: run.id }))).toContain('waits at call, not at drain');
    expect(room.target.requestsTo(path)).toHaveLength(1);
    await worker.say('skip call', { thread: run.id });
    await until(run, 'completed');
  });

  it('pass no approval by "skip" without a press, and offer none to someone who could not approve', async () => {
    const run = await atGate();
    expect(labelsOf(await worker.say('skip', { thread: run.id }))).not.toContain('Skip');
    const offer = await editor.say('skip', { thread: run.id });
    expect(textOf(offer)).toContain('waits at the approval gate');
    await until(run, 'awaiting_approval');
    await editor.press(offer, 'Skip');
    await until(run, { status: 'completed', steps: [{ status: 'skipped' }] });
  });

  it('wait for a press when the comment holds back, or mentions another run', async () => {
    const run = await atGate();
    const say = (words: string) => editor.say(words, { thread: run.id });
    expect(textOf(await say('approve looks good #9999'))).toContain('write #9999');
    const asked = await say('approve not yet');
    expect(labelsOf(asked)).toEqual(['Approve', 'Details']);
    await until(run, 'awaiting_approval');

    await editor.press(asked, 'Approve');
    await until(run, { status: 'completed', steps: [{ output: { comment: 'not yet' } }] });
  });

  it('retry at once with a comment that says what has failed', async () => {
    const { step, path } = room.failing('call');
    const run = await room.runUntil('paused', [step]);
    expect(await worker.say('retry failed hosts', { thread: run.id })).toEqual({ kind: 'none' });
    await expect.poll(() => room.target.requestsTo(path)).toHaveLength(2);
  });

  it('reject at once with a comment that holds back', async () => {
    const run = await atGate();
    await editor.say('reject not yet', { thread: run.id });
    await until(run, 'paused');
  });

  it('offer both skips when the comment points at the item', async () => {
    const after = { name: 'after', type: 'http', url: `${room.target.origin}/after-doubt` };
    const steps = [room.failing('call').step, after];
    const run = await room.runUntil('paused', [
      { name: 'each', type: 'for_each', items: ['web-1', 'web-2'], steps },
    ]);
    const say = (words: string) => worker.say(words, { thread: run.id });
    for (const words of ['skip this host', 'skip web-1 は停止中', 'skip web-1を', 'skip item web-2'])
      expect(labelsOf(await say(words))).toEqual(['Skip', 'Skip this item', 'Details']);
    await worker.press(await say('skip web-1'), 'Skip this item');
    await until(run, 'paused');
    await say('skip item web-2');
    await until(run, 'completed');
    expect(room.target.requestsTo('/after-doubt')).toEqual([]);
  });

  it('skip the rest of an item', async () => {
    const after = { name: 'after', type: 'http', url: `${room.target.origin}/after-item` };
    const steps = [room.failing('call').step, after];
    const run = await room.runUntil('paused', [{ name: 'each', type: 'for_each', items: ['a'], steps }]);
    await worker.say('skip item', { thread: run.id });
    await until(run, 'completed');
    expect(room.target.requestsTo('/after-item')).toEqual([]);
  });

  it('ask first when a skip names the item of a loop in the calling runbook', async () => {
    const call = { name: 'one', type: 'call', runbook: await room.add([room.failing('drain').step]) };
    const loop = { name: 'each', type: 'for_each', items: ['web-1', 'web-2'], steps: [call] };
    const run = await room.runUntil('running', [loop]);
    const say = (text: string) => worker.say(text, { thread: run.id });
    await expect.poll(async () => textOf(await say('status')), PATIENTLY).toContain('Stopped at drain');
    const asked = await say('skip web-1');
    expect(textOf(asked)).toContain('still runs any later steps for web-1');
    expect(labelsOf(asked)).toEqual(['Skip', 'Details']);
    expect(textOf(await say(`cancel #${run.number + 1}`))).toContain(
      `↳ ${call.runbook} · #${run.number + 1}`,
    );
  });

  it('are refused with whom to ask', async () => {
    const run = await atGate();
    expect(textOf(await worker.say(`approve ${run.number}`))).toContain('Ask an admin or an editor');
    expect(textOf(await viewer.say(`cancel ${run.number}`))).toContain('admin@example.com');
    expect(textOf(await editor.say(`approve ${run.number}`, { email: undefined }))).toContain('not a member');
    expect(textOf(await editor.say('approve 99999'))).toContain('no run #99999');
  });
});

describe('buttons', () => {
  it('tell the loser of two presses who won', async () => {
    const card = await editor.say(`status ${(await atGate()).number}`);
    const texts = (await Promise.all([admin.press(card, 'Approve'), editor.press(card, 'Approve')])).map(
      textOf,
    );
    const winner = texts[0]!.includes('You approved') ? 'admin' : 'editor';
    expect(texts.filter((text) => text.includes(`${winner}@example.com has already approved`))).toHaveLength(
      1,
    );
  });

  it('do nothing to a later attempt', async () => {
    const { step, path } = room.failing('call');
    const run = await room.runUntil('paused', [step]);
    const card = await worker.say(`status ${run.number}`);
    await worker.press(card, 'Retry');
    await until(run, 'paused');
    expect(textOf(await worker.press(card, 'Retry'))).toContain('already retried');
    expect(room.target.requestsTo(path)).toHaveLength(2);
  });

  it('need no reply on a card that everyone sees', async () => {
    const run = await atGate();
    const press = encodePress({ do: 'act', action: 'approve', run: run.id, step: 'gate', attempt: 1 });
    expect(await room.chat().press(press, {}, editor.speaker())).toEqual({ kind: 'none' });
    await until(run, 'completed');
  });

  it('say so when they can’t be read', async () => {
    expect(textOf(await room.chat().press('{"do":', {}, editor.speaker()))).toContain('no longer works');
  });

  it('open a form for a rejection’s comment, for those who may reject', async () => {
    const run = await atGate();
    const card = await editor.say(`status ${run.number}`);
    expect(textOf(await worker.press(card, 'Reject with a comment'))).toContain('Only admins and editors');
    const form = await editor.press(card, 'Reject with a comment');
    const long = 'x'.repeat(2001);
    expect(formOf(await editor.submit(form, { comment: long })).fields).toMatchObject([
      { value: long, error: expect.stringContaining('2,000') },
    ]);
    await editor.submit(form, { comment: 'Not at peak' });
    await until(run, {
      status: 'paused',
      steps: [{ output: { decision: 'rejected', comment: 'Not at peak' } }],
    });
  });
});

describe('a typed cancel', () => {
  it('asks first, and keeps the comment', async () => {
    const run = await atGate();
    const asked = await worker.say(`cancel ${run.number} ${'wrong host '.repeat(150)}`);
    expect(textOf(await worker.press(asked, 'Go back'))).toContain('Nothing was changed');
    await until(run, 'awaiting_approval');

    await worker.press(asked, 'Cancel run');
    await until(run, 'cancelled');
    expect(textOf(await worker.say(`status ${run.number}`))).toContain('wrong host');
    expect(textOf(await editor.say(`cancel ${run.number}`))).toContain(
      'worker@example.com has already cancelled',
    );
  });

  it('offers to abandon the clean-up the second time, which a double press never does', async () => {
    const cleanup = [{ name: 'settle', type: 'wait', duration: '5m' }];
    const run = await room.runUntil('awaiting_approval', [GATE], { finally: cleanup });
    const asked = await worker.say('cancel', { thread: run.id });
    await worker.press(asked, 'Cancel run');
    expect(textOf(await worker.press(asked, 'Cancel run'))).toContain('already cancelled');
    await until(run, 'cancelling');

    const second = await worker.say('cancel', { thread: run.id });
    expect(labelsOf(second)).toEqual(['Abandon clean-up', 'Go back']);
    await worker.press(second, 'Abandon clean-up');
    await until(run, 'cancelled');
  });
});

describe('a question', () => {
  const ASK = { name: 'ask', type: 'ask', message: 'How many?', fields: { count: { type: 'number' } } };

  it('words a default as its menu does', async () => {
    const fields = { force: { type: 'boolean', default: false } };
    const run = await room.runUntil('awaiting_input', [
      { name: 'how', type: 'ask', message: 'How?', fields },
    ]);
    expect(formOf(await worker.say(`answer ${run.number}`)).fields[0]?.hint).toBe('Default: No');
    await room.bot.admin.act(run, 'cancel');
  });

  it('is answered in a form, which only those asked get', async () => {
    const run = await room.runUntil('awaiting_input', [ASK]);
    const card = await worker.say(`status ${run.number}`);
    expect(textOf(await viewer.press(card, 'Answer'))).toContain('Only someone who may run');
    const form = await worker.press(card, 'Answer');
    expect(formOf(await worker.submit(form, {})).fields[0]?.error).toBe('A value is required.');
    await worker.submit(form, { count: '4' });
    await until(run, { status: 'completed', steps: [{ output: { count: 4 } }] });
    expect(textOf(await editor.submit(form, { count: '5' }))).toContain(
      'worker@example.com has already answered',
    );
  });

  it('is answered in words, in the thread of the run that called it', async () => {
    const call = { name: 'call', type: 'call', runbook: await room.add([ASK]) };
    const run = await room.runUntil('running', [call]);
    await expect
      .poll(async () => (await worker.say('answer', { thread: run.id })).kind, PATIENTLY)
      .toBe('form');
    expect(await worker.say('answer Count=4', { thread: run.id })).toEqual({ kind: 'none' });
    await until(run, 'completed');
  });
});

it('apologises for a fault, logs it, and says whether to check the status', async () => {
  const fail = () => Promise.reject(new Error('disk on fire'));
  const chat = room.chat({ notes: { add: fail, get: fail } });
  const [run, slug] = [await atGate(), await room.add([GATE])];
  expect(textOf(await chat.say(`approve ${run.number}`, editor.speaker()))).toContain('Check "status"');
  expect(textOf(await chat.say(`run ${slug}`, editor.speaker()))).toContain('No run was affected');
  expect(room.errors.splice(0)).toEqual([1, 2].map(() => expect.stringContaining('disk on fire')));
});
