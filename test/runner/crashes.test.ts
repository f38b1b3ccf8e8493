import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { ok } from '../support/api-client.ts';
import { openTestDatabase } from '../support/database.ts';
import { APPROVAL, collection, eventually, SHORT_LEASE, type Stage, startStage, UNKNOWN } from './stage.ts';

const INSISTENT = { retries: 3, retry_delay: 0, on_failure: 'skip' };

let stage: Stage;
const until = (slug: string, expected: string | object) => stage.untilFirstOf(slug, expected);
const add = (name: string, steps: object[], more = {}) => stage.add(steps, { name, ...more });

// Starting a process is slow, so one death strands a run at every point.
describe('after a process is killed', () => {
  beforeAll(async () => {
    stage = await startStage({ timing: SHORT_LEASE });
    const { get, post, command, target, ssm, bot } = stage;
    await stage.connectAws();
    await stage.connectAws('doomed');
    const held = { id: 'i-0aaaaaaaaaaaaaaaa', holds: true };
    ssm.instances.push(held);
    for (const when of ['unsent', 'sent', 'answered']) {
      await add(`get-${when}`, [get(`get_${when}`)]);
      await add(`post-${when}`, [post(`post_${when}`, INSISTENT)]);
      await add(`command-${when}`, [
        command(`command_${when}`, { ...INSISTENT, ...(when === 'sent' && { instance: held.id }) }),
      ]);
    }
    await add('idempotent', [post('idempotent', { idempotent: true })]);
    await add('orphan', [command('orphan', { ...INSISTENT, connection: 'doomed', instance: held.id })]);
    await add('inserted', [post('inserted')]);
    await add('announced', [APPROVAL, post('announced')]);
    await add('callee', [post('callee')]);
    await add('childless', [{ name: 'sub', type: 'call', runbook: 'callee' }]);
    await add('unparked', [{ name: 'note', type: 'set', vars: { a: 1 } }], { lock: { key: 'unparked' } });
    await add('locked', [post('locked')], { lock: { key: 'db', on_conflict: 'queue' } });
    await add('cleans', [post('drain')], { finally: [post('restore')] });

    const child = await stage.handToProcess({ ...SHORT_LEASE, sweep: 1000, deadAfter: 60_000 });
    const inFlight = ['get_sent', 'post_sent', 'drain'].map((name) => target.hold(`/${name}`));
    for (const slug of ['get-sent', 'post-sent', 'command-sent', 'orphan']) await child.api.start(slug);
    const [cleans, announced] = [await child.api.start('cleans'), await child.api.start('announced')];
    await Promise.all(inFlight.map(({ arrived }) => arrived));
    await vi.waitUntil(() => ssm.commands.length === 2, { timeout: 30_000 });

    const stopping = await child.holdAt('before_outcome', 'cleans');
    await ok(child.api.act(cleans, 'cancel'));
    const expecting = await child.holdAt('entry_expected', 'announced');
    child.api.act(announced, 'approve').catch(() => undefined);
    await Promise.all([stopping.reached, expecting.reached]);
    await child.strand({
      'get-unsent': 'before_request',
      'post-unsent': 'before_request',
      'command-unsent': 'receipt_kept',
      'get-answered': 'before_outcome',
      'post-answered': 'before_outcome',
      'command-answered': 'before_outcome',
      idempotent: 'before_outcome',
      childless: 'before_followers',
      unparked: 'before_parking',
      locked: 'lock_taken',
      inserted: 'run_inserted',
    });
    await child.kill();

    for (const { release } of inFlight) release();
    const database = await openTestDatabase(bot.mongodbUri);
    await database.connection.collection('connections').deleteOne({ name: 'doomed' });
    await database.close();
    await bot.restart();
  });
  afterAll(() => stage.close());

  test.each([
    ['unsent', 1],
    ['sent', 2],
    ['answered', 2],
  ])('a GET that was %s is sent again', async (when, times) => {
    await until(`get-${when}`, 'completed');
    expect(stage.sent(`get_${when}`)).toBe(times);
  });

  test.each([
    ['unsent', 0],
    ['sent', 1],
    ['answered', 1],
  ])('a POST that was %s waits for a person, whatever retries and on_failure say', async (when, times) => {
    const run = await until(`post-${when}`, UNKNOWN);
    expect(stage.sent(`post_${when}`)).toBe(times);
    await ok(stage.api.act(run, 'retry'));
    await stage.api.until(run, 'completed');
    expect(stage.sent(`post_${when}`)).toBe(times + 1);
  });

  test('a POST that is marked idempotent is sent again', async () => {
    await until('idempotent', 'completed');
    expect(stage.sent('idempotent')).toBe(2);
  });

  test.each(['sent', 'answered'])('a command that was %s is found again, and runs once', async (when) => {
    stage.commandsOf(`command_${when}`)[0]!.release();
    await until(`command-${when}`, {
      status: 'completed',
      steps: [{ output: { stdout: expect.stringContaining(when) } }],
    });
    expect(stage.commandsOf(`command_${when}`)).toHaveLength(1);
  });

  test('a command whose connection has gone meanwhile is not passed over as a plain failure', async () => {
    await until('orphan', UNKNOWN);
    expect(stage.commandsOf('orphan')).toHaveLength(1);
  });

  test('a run that was stored but never begun runs', async () => {
    await until('inserted', 'completed');
    expect(stage.sent('inserted')).toBe(1);
  });

  test('a marker with no entry approves nothing, and the run is parked again', async () => {
    const run = await until('announced', 'awaiting_approval');
    await eventually(() => collection(stage.bot, 'runs').findOne({ _id: run.id })).not.toHaveProperty(
      'wakeAt',
    );
    expect(stage.sent('announced')).toBe(0);
    await ok(stage.api.act(run, 'approve'));
    await stage.api.until(run, 'completed');
  });

  test('a child that was asked for is started once, and the start is audited once', async () => {
    const run = await until('childless', 'completed');
    expect(stage.sent('callee')).toBe(1);
    const { items } = await ok(stage.api.get('audit?limit=100'));
    expect(items.filter(({ target }) => target === `childless#${run.number}`)).toHaveLength(1);
  });

  test('a run that had finished gives up its lock', async () => {
    expect(await stage.api.start('unparked')).toMatchObject({ status: 'completed' });
  });

  test('a queued run that had just taken its lock runs', async () => {
    await until('locked', 'completed');
    expect(stage.sent('locked')).toBe(1);
  });

  test('a cancelled run still cleans up, once', async () => {
    await until('cleans', { status: 'cancelled', finally: [{ status: 'completed' }] });
    expect([stage.sent('drain'), stage.sent('restore')]).toEqual([1, 1]);
  });

  test('a command that was about to be sent never is, and waits for a person', async () => {
    // The search for it takes a while.
    await eventually(async () => (await until('command-unsent', {})).status).toBe('paused');
    await until('command-unsent', UNKNOWN);
    expect(stage.commandsOf('command_unsent')).toEqual([]);
  });
});
