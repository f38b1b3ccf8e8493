import { expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { APPROVAL, collection, eventually, setUp } from './stage.ts';

const NO_SWEEP = { timing: { sweep: 3_600_000 } };
const wait = (name: string, duration: string) => ({ name, type: 'wait', duration });

test('a restart loses no run and repeats no step, wherever the run was waiting', async () => {
  const { bot, api, add, get, post, sent, target } = await setUp();
  target.on('/poll', { body: { up: false } }, { body: { up: true } });
  target.on('/round', {}, { status: 500 }, {});
  const callee = await add([post('child_before'), APPROVAL, post('child_after')]);
  const start = async (steps: object[]) => api.start(await add(steps));
  const branch = { name: 'slow', steps: [post('branch_before'), wait('pause', '4m'), post('branch_after')] };
  const [approving, waiting, polling, looping, branching, calling] = [
    await start([post('before_gate'), APPROVAL, post('after_gate')]),
    await start([wait('pause', '4m'), post('after_wait')]),
    await start([get('poll', { until: 'steps.poll.body.up', interval: '4m', max_wait: '1h' })]),
    await start([
      {
        name: 'each',
        type: 'for_each',
        items: '{{ [1, 2, 3] }}',
        steps: [post('round', { body: '{{ item }}' })],
      },
    ]),
    await start([
      { name: 'both', type: 'parallel', branches: [branch, { name: 'quick', steps: [post('quick')] }] },
    ]),
    await start([{ name: 'sub', type: 'call', runbook: callee }]),
  ];
  await api.until(approving, 'awaiting_approval');
  await api.until(looping, 'paused');
  await api.until(calling, { waiting: { step: 'gate' } });
  await api.until(branching, {
    children: [{ run: { steps: [{}, { status: 'running' }, {}] } }, { status: 'completed' }],
  });
  // Parked until its next round. A request still in flight might outlast the grace, and be sent again.
  await eventually(
    async () => (await collection(bot, 'runs').findOne({ _id: polling.id })).wakeAt,
  ).toBeGreaterThan(Date.now() + 60_000);
  expect(sent('poll')).toBe(1);

  await bot.restart();
  await ok(api.act(approving, 'approve'));
  await ok(api.act(calling, 'approve'));
  await ok(api.act(looping, 'retry'));
  expect([sent('after_wait'), sent('branch_after'), sent('poll')]).toEqual([0, 0, 1]);
  await bot.advance('4m');

  for (const run of [approving, waiting, polling, looping, branching, calling])
    await api.until(run, 'completed');
  const once =
    'before_gate after_gate after_wait branch_before branch_after quick child_before child_after'.split(' ');
  expect(once.filter((name) => sent(name) !== 1)).toEqual([]);
  expect(target.requestsTo('/round').map(({ body }) => body)).toEqual(['1', '2', '2', '3']);
  await eventually(() => collection(bot, 'runs').countDocuments({ wakeAt: { $exists: true } })).toBe(0);
});

test('a timer is an Agenda job that is due at its deadline, and fires after a restart with no sweep', async () => {
  const { bot, api, add } = await setUp(NO_SWEEP);
  const [long, short] = [await add([wait('pause', '5m')]), await add([wait('pause', '1s')])];
  const parked = await api.start(long);
  const job = () => collection(bot, 'agendaJobs').findOne({ 'data.runId': parked.id });
  await eventually(job).toBeTruthy();
  const { wakeAt } = await collection(bot, 'runs').findOne({ _id: parked.id });
  expect(wakeAt).toBe(Date.parse(parked.steps[0].started_at) + 300_000);
  expect((await job()).nextRunAt.getTime() / 1000).toBeCloseTo(wakeAt / 1000, 0);

  const run = await api.start(short);
  await bot.restart();
  const [step] = (await api.until(run, 'completed')).steps;
  expect(Date.parse(step.ended_at)).toBeGreaterThanOrEqual(Date.parse(step.started_at) + 1000);
});

test('a timer whose job was lost is fired by the sweep', async () => {
  const { bot, api, add } = await setUp();
  const run = await api.start(await add([wait('pause', '5m')]));
  await eventually(
    async () => (await collection(bot, 'agendaJobs').deleteMany({ name: 'drive' })).deletedCount,
  ).toBe(1);
  await bot.advance('5m');
  await api.until(run, 'completed');
});

test('a stop lets a step in flight end, and hands the next one to another process', async () => {
  const { bot, api, add, post, sent, target, secondBot } = await setUp({ timing: { grace: 30_000 } });
  const first = target.hold('/first');
  const run = await api.start(await add([post('first'), post('second')]));
  await first.arrived;

  const stopped = bot.app.runner.stop();
  first.release();
  await stopped;
  await bot.app.stop();
  expect(sent('second')).toBe(0);

  await (await secondBot()).admin.until(run, 'completed');
  expect([sent('first'), sent('second')]).toEqual([1, 1]);
});

test('what outlasts the grace time is taken over at once, and only a POST is left in doubt', async () => {
  const stage = await setUp({ timing: { grace: 50, deadAfter: 3_600_000 } });
  const { bot, api, add, get, post, command, sent, target, ssm } = stage;
  await stage.connectAws();
  ssm.instances[0]!.holds = true;
  const holds = [target.hold('/read'), target.hold('/write')];
  const runs = [];
  for (const step of [get('read'), post('write'), command('long')])
    runs.push(await api.start(await add([step])));
  await Promise.all(holds.map(({ arrived }) => arrived));
  await eventually(() => ssm.calls).toContain('GetCommandInvocation');

  await bot.restart();
  for (const held of [...holds, ...ssm.commands]) held.release();

  await api.until(runs[0], 'completed');
  await api.until(runs[1], { status: 'paused', steps: [{ cause: 'unknown' }] });
  await api.until(runs[2], 'completed');
  expect([sent('read'), sent('write'), ssm.commands.length, ssm.commands[0]!.cancelRequests]).toEqual([
    2, 1, 1, 0,
  ]);
});

test('a restart does not put off the removal of old runs', async () => {
  const { bot } = await setUp();
  const dueAt = async () =>
    (await collection(bot, 'agendaJobs').findOne({ name: 'retention' })).nextRunAt.getTime();
  await eventually(dueAt).toBeGreaterThan(Date.now() + 60_000);
  const before = await dueAt();
  await bot.restart();
  expect(await dueAt()).toBe(before);
});
