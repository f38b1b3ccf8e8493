import { beforeAll, expect, test } from 'vitest';
import { ok } from '../support/api-client.ts';
import { ADMIN } from '../support/bot.ts';
import type { Seen } from './drivers/driver.ts';
import { find, type Person, personWith } from './person.ts';
import { type Room, useStage } from './stage.ts';
import { approval } from './steps.ts';

const stage = useStage(['slack-http', 'teams']);

/** Victor, a viewer here, and Olga, who is nothing here, are both admins of another project. */
const CAST = { admin: 'carol', editor: 'alice', worker: 'wendy', viewer: 'victor' } as const;
const OUTSIDERS = ['sam', 'gus', 'olga'];
const EVERYONE = [...Object.values(CAST), ...OUTSIDERS];
const DECIDERS = [CAST.admin, CAST.editor];
const RUNNERS = [...DECIDERS, CAST.worker];
const MEMBERS = [...RUNNERS, CAST.viewer];
const REFUSED = /Ask an admin|can't approve|Only admins and editors/;

const FAILING = { name: 'check', type: 'assert', that: 'false' };
const named = RUNNERS.map((name) => `${name}@example.com`);
const WAITS = {
  gate: { shows: 'Awaiting approval', step: approval({ approvers: { members: named } }) },
  task: { shows: 'Awaiting an answer', step: { name: 'task', type: 'ask', message: 'Drain it.' } },
  failure: { shows: 'Paused', step: { name: 'each', type: 'for_each', items: ['a'], steps: [FAILING] } },
};
const slugs: Record<string, string> = {};
let rooms: (Room & Record<string, any>)[];

beforeAll(async () => {
  const { bot } = stage;
  await ok(bot.admin.post('/projects', { name: 'payments' }));
  const payments = await bot.as(ADMIN, 'payments');
  for (const name of ['victor', 'olga'])
    await ok(payments.put(`members/${name}@example.com`, { role: 'admin' }));
  for (const [wait, { step }] of Object.entries(WAITS)) slugs[wait] = (await stage.runbook([step])).slug;
  rooms = await Promise.all(
    stage.rooms.map(async (room) => ({ ...room, olga: personWith(await room.driver.person('olga')) })),
  );
});

const asAdmin = { actor: { kind: 'person', id: ADMIN }, surface: 'api', project: 'default' } as const;

async function waitingRun({ driver }: Room, wait: string) {
  const request = { mode: 'live', inputs: {}, channel: driver.address } as const;
  const { id, number } = (await stage.bot.app.services.runs.start(asAdmin, slugs[wait]!, request)).run.header;
  const card = await find(driver.channel, [new RegExp(`^.* · #${number}\n`), WAITS[wait].shows]);
  return { id, number, card };
}

const soon = <Value>(read: () => Value) => expect.poll(read, { interval: 20 });

/** Who has acted on a run, and from where. */
async function actorsOf({ id }: { id: string }) {
  const { lines } = await stage.bot.app.services.runs.timeline(asAdmin, id);
  return lines.flatMap(({ by, surface }) => (by && by !== ADMIN ? `${by} ${surface}` : []));
}

/** Olga's words go to her own project unless she names this one. */
const prefixFor = (name: string) => (name === 'olga' ? 'default/' : '');

/** Has everyone do it at once, on both surfaces. Those who may not are told so in private. */
async function everyone(
  allowed: string[],
  act: (person: Person, name: string, room: Room) => Promise<unknown>,
) {
  const tries = rooms.flatMap((room) =>
    EVERYONE.map(async (name) => {
      await act(room[name], name, room);
      if (!allowed.includes(name)) await room[name].reads(REFUSED);
    }),
  );
  await Promise.all(tries);
}

type Way = (person: Person, run: { name: string; card: Seen }, isAllowed: boolean) => Promise<unknown>;

const types =
  (word: string): Way =>
  (person, { name }) =>
    person.types(`${word} ${name}`);
const presses =
  (label: string): Way =>
  (person, { card }) =>
    person.presses(card, label);
const rejectsWithComment: Way = async (person, { card }, isAllowed) => {
  await person.presses(card, 'Reject with a comment');
  if (isAllowed) await person.submits(await person.reads(/^Reject\n.*Comment/s), 'Reject', { Comment: 'No' });
};
const cancelsInWords: Way = async (person, { name }, isAllowed) => {
  await person.types(`cancel ${name}`);
  if (isAllowed) await person.presses(await person.reads(`Cancel run ${name}?`), 'Cancel run');
};
const skipsInWords: Way = async (person, { name }, isAllowed) => {
  await person.types(`skip ${name}`);
  if (isAllowed) await person.presses(await person.reads('nobody has approved them'), 'Skip');
};

test.each<[string, string, string[], Way]>([
  ['"approve"', 'gate', DECIDERS, types('approve')],
  ['Approve', 'gate', DECIDERS, presses('Approve')],
  ['"reject"', 'gate', DECIDERS, types('reject')],
  ['Reject', 'gate', DECIDERS, presses('Reject')],
  ['Reject with a comment', 'gate', DECIDERS, rejectsWithComment],
  ['"skip"', 'gate', DECIDERS, skipsInWords],
  ['Skip', 'gate', DECIDERS, presses('Skip')],
  ['"answer"', 'task', RUNNERS, types('answer')],
  ['Done', 'task', RUNNERS, presses('Done')],
  ['"cancel"', 'task', RUNNERS, cancelsInWords],
  ['Cancel run', 'task', RUNNERS, presses('Cancel run')],
  ['"retry"', 'failure', RUNNERS, types('retry')],
  ['Retry', 'failure', RUNNERS, presses('Retry')],
  ['"skip"', 'failure', RUNNERS, types('skip')],
  ['Skip', 'failure', RUNNERS, presses('Skip')],
  ['"skip item"', 'failure', RUNNERS, types('skip item')],
  ['Skip this item', 'failure', RUNNERS, presses('Skip this item')],
])('%s at a %s is for %j alone', async (_, wait, allowed, way) => {
  const untouched = new Map(rooms.map((room) => [room, waitingRun(room, wait)]));
  await everyone(allowed, async (person, name, room) => {
    const isAllowed = allowed.includes(name);
    const run = await (isAllowed ? waitingRun(room, wait) : untouched.get(room)!);
    await way(person, { card: run.card, name: `${prefixFor(name)}#${run.number}` }, isAllowed);
    if (isAllowed)
      await soon(() => actorsOf(run)).toEqual([`${name}@example.com ${room.driver.address.service}`]);
  });
  for (const run of untouched.values()) expect(await actorsOf(await run)).toEqual([]);
});

test.each([
  ['run % --live', undefined],
  ['test %', undefined],
  ['run %', 'Run live'],
  ['run %', 'Test run'],
])('"%s" (then %s) starts a run for those who may run alone', async (words, button) => {
  const runbook = await stage.runbook([{ name: 'note', type: 'set', vars: { a: 1 } }], {
    name: `Go ${button}`,
  });
  await everyone(RUNNERS, async (person, name) => {
    await person.types(words.replace('%', prefixFor(name) + runbook.slug));
    if (button && RUNNERS.includes(name))
      await person.presses(await person.reads(`Run “Go ${button}”?`), button);
  });
  const starters = async () => (await stage.runsOf(runbook)).map(({ started_by }) => started_by).toSorted();
  await soon(starters).toEqual([...named, ...named].toSorted());
});

test('looking is for members alone', async () => {
  const runs = new Map(rooms.map((room) => [room, waitingRun(room, 'failure')]));
  const slug = slugs.failure;
  for (const [words, answer] of [
    ['status @#', 'Stopped at'],
    ['logs @#', 'Logs of run'],
    ['timeline @#', 'Timeline of run'],
    [`history @${slug}`, 'Runs of'],
    [`show @${slug}`, 'Steps'],
    ['Logs', 'Logs of run'],
  ] as const) {
    await everyone(MEMBERS, async (person, name, room) => {
      const { number, card } = await runs.get(room)!;
      if (words === 'Logs') await person.presses(card, words);
      else await person.types(words.replace('@', prefixFor(name)).replace('#', `#${number}`));
      if (MEMBERS.includes(name)) await person.reads(answer);
    });
  }
});

test.each([
  ['list', 'Runbooks', 'no runbooks yet'],
  ['status', 'Unfinished runs', 'Nothing is running'],
  ['login', 'signs you in', 'signs you in'],
])('"%s" answers each member about their own project', async (word, here, there) => {
  await everyone([...MEMBERS, 'olga'], async (person, name) => {
    await person.types(word);
    if (MEMBERS.includes(name) || name === 'olga') await person.reads(name === 'olga' ? there : here);
  });
});

test("in a channel that is bound to another project, roles and numbers are that project's, but not on a card", async () => {
  const payments = await stage.bot.as(ADMIN, 'payments');
  for (const room of rooms) {
    const { service, id } = room.driver.address;
    const run = await waitingRun(room, 'gate');
    await ok(payments.put(`channels/${service}/${encodeURIComponent(id)}`));
    await room.victor.types(`approve ${run.number}`);
    await room.victor.reads('There is no run');
    await room.victor.presses(run.card, 'Approve');
    await room.victor.reads(REFUSED);
    await room.carol.types('list');
    await room.carol.reads('not a member');
    expect(await actorsOf(run)).toEqual([]);
  }
});
