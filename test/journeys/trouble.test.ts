import { describe, expect, test } from 'vitest';
import { slackDriver } from './drivers/slack.ts';
import { personWith } from './person.ts';
import { useStage } from './stage.ts';
import { approval, gated, post } from './steps.ts';

const stage = useStage(['slack-socket', 'teams']);
const soon = <Value>(read: () => Value) => expect.poll(read);

describe.each([
  { service: 'slack', room: 0, update: 'chat.update' },
  { service: 'teams', room: 1, update: 'update' },
] as const)('$service', ({ service, room, update }) => {
  test('one event delivered four times at once starts one run', async () => {
    const { alice, start, follow, runsOf } = stage.rooms[room]!;
    const fake = stage[service];
    const thread = await (await start(await stage.runbook([approval()]))).card();
    const runbook = await stage.runbook([post('restart')]);
    fake.echoNext(4);
    await alice.types(`run ${runbook.slug} --live`, thread);
    const run = await follow(runbook);
    await run.card('Completed');
    await run.thread('Completed');
    expect(await runsOf(runbook)).toHaveLength(1);
    expect(runbook.sent('restart')).toHaveLength(1);
  });

  test('a deleted card is posted again, and the thread goes on under it', async () => {
    const { bob, start } = stage.rooms[room]!;
    const run = await start(await stage.runbook(gated()));
    await run.thread('Approval needed');
    stage[service].deleteMessage((await run.card('Awaiting approval')).source);
    await bob.types(`approve ${run.number}`);
    await run.card('Completed');
    await run.thread('Completed');
    expect(await run.cards()).toHaveLength(1);
  });

  test('after a 429 and then a 500, the card ends up right', async () => {
    const fake = stage[service];
    const runbook = await stage.runbook([post('restart')]);
    const restart = stage.target.hold(runbook.path('restart'));
    const run = await stage.rooms[room]!.start(runbook);
    await run.card('Running');
    fake.failNext(update, 429);
    fake.failNext(update, 500);
    restart.release();
    await run.card('Completed');
    expect(fake.calls(update).flatMap(({ fault }) => fault ?? [])).toEqual([429, 500]);
    expect(await run.cards()).toHaveLength(1);
  });
});

test("a run goes on while Slack's socket is down, and its buttons work once it is back", async () => {
  const { slack } = stage;
  const runbook = await stage.runbook([post('drain'), ...gated()]);
  const drain = stage.target.hold(runbook.path('drain'));
  const run = await stage.start(runbook);
  await drain.arrived;
  slack.dropSockets();
  drain.release();
  const card = await run.card('Awaiting approval');
  await soon(slack.openSockets).toBe(1);
  await stage.bob.presses(card, 'Approve');
  await run.card('Completed');
});

describe('a Slack channel that the bot is not in', () => {
  async function startIn(name: string, traits: object) {
    const driver = slackDriver(stage.slack, stage.slack.addChannel(name, { botIsMember: false, ...traits }));
    await stage.bot.member('editor', `${name}@example.com`);
    const person = personWith(await driver.person(name));
    await person.types(
      `run ${(await stage.runbook(gated({ approvers: { roles: ['editor'] } }))).slug} --live`,
    );
    return { driver, person };
  }

  test('is joined if it is public', async () => {
    const { driver } = await startIn('open', {});
    await soon(driver.channel).toMatchObject([{ text: expect.stringContaining('Awaiting approval') }]);
  });

  test('leaves the run with its starter if it is private, and says how to mend that', async () => {
    const { driver, person } = await startIn('closed', { private: true });
    await person.presses(await person.reads('add the bot to it', 'Awaiting approval'), 'Approve');
    await person.reads('add the bot to it', 'Completed');
    expect(await driver.channel()).toEqual([]);
  });
});
