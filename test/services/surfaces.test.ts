import { beforeAll, expect, test } from 'vitest';
import { ROLES } from '../../src/core/actor.ts';
import { labelsOf, textOf, useRoom } from '../chat/replies/room.ts';
import { type ApiClient, ok } from '../support/api-client.ts';
import { APPROVAL, aws, FAIL, SET } from './support.ts';

const room = useRoom();

interface Deed {
  words: string;
  request(client: ApiClient): ReturnType<ApiClient['get']>;
}
/** Tries a deed on one surface, and tells whether it was let through. */
type Way = (deed: Deed) => Promise<boolean>;

/** Everyone who might try, with the role that should count and every way in that they have. */
const visitors: { name: string; role?: string; ways: Record<string, Way> }[] = [];

const through =
  (client: ApiClient): Way =>
  async ({ request }) => {
    const { status } = await request(client);
    expect([200, 201, 401, 403]).toContain(status);
    return status < 300;
  };

const inChat =
  (name: string, service: 'slack' | 'teams', more = {}): Way =>
  async ({ words }) => {
    const [person, channel] = [room.person(name), { service, id: 'ops' }];
    let reply = await person.say(words, { channel, ...more });
    if (reply.kind === 'card' && words.startsWith('cancel') && labelsOf(reply).includes('Cancel run'))
      reply = await person.press(reply, 'Cancel run');
    return reply.kind !== 'card' || !/Ask an admin|[Oo]nly an admin or/.test(textOf(reply));
  };

async function waysOf(name: string, project = 'default'): Promise<Record<string, Way>> {
  const { bot } = room;
  const email = `${name}@example.com`;
  const link = await bot.app.services.signIns.link({
    actor: { kind: 'person', id: email },
    surface: 'slack',
    project,
  });
  const { headers } = await bot.client({}).post('/session', { token: link.split('#')[1] });
  const cookie = headers.get('set-cookie')!.split(';')[0]!;
  const token = await bot.app.services.operator.token(email, project);
  return {
    slack: inChat(name, 'slack'),
    teams: inChat(name, 'teams'),
    web: through(bot.client({ cookie, origin: bot.url })),
    api: through(bot.withToken(token)),
  };
}

beforeAll(async () => {
  const { bot } = room;
  const { admin } = bot;
  await ok(admin.put('connections/listed', { type: 'aws', region: 'eu-west-1', actions: ['rds:*'] }));
  for (const service of ['slack', 'teams']) await ok(admin.put(`channels/${service}/ops`));
  for (const role of ROLES) visitors.push({ name: role, role, ways: await waysOf(role) });

  await bot.member('admin', 'removed@example.com');
  visitors.push({ name: 'removed', ways: await waysOf('removed') });
  await ok(admin.delete('members/removed@example.com'));

  await ok(admin.post('/projects', { name: 'other' }));
  const other = await bot.as('admin@example.com', 'other');
  await ok(other.put('members/neighbour@example.com', { role: 'admin' }));
  visitors.push({ name: 'neighbour', ways: await waysOf('neighbour', 'other') });

  const tokenOf = async (reply) => ({ api: through(bot.withToken((await ok(reply)).token)) });
  const program = { name: 'ci', role: 'admin' };
  visitors.push(
    { name: 'program', role: 'program', ways: await tokenOf(admin.post('tokens', program)) },
    { name: 'neighbouring program', ways: await tokenOf(other.post('tokens', program)) },
    { name: 'agent', ways: await tokenOf(admin.put('agents/helper', {})) },
    { name: 'stranger', ways: { slack: inChat('stranger', 'slack'), api: through(bot.client({})) } },
    { name: 'guest', ways: { slack: inChat('guest', 'slack', { email: undefined }) } },
  );
});

const starting = (steps: object[]) => async () => {
  const slug = await room.add(steps);
  return {
    words: `test ${slug}`,
    request: (client) => client.post(`runbooks/${slug}/runs`, { mode: 'test' }),
  };
};
const acting = (action: string, status: string, steps: object[]) => async () => {
  const run = await room.runUntil(status, steps);
  return { words: `${action} ${run.number}`, request: (client) => client.act(run, action) };
};

const RUNNERS = ['admin', 'editor', 'worker', 'program'];
const DEEDS: [string, string[], () => Promise<Deed>][] = [
  ['see', [...ROLES, 'program'], async () => ({ words: 'list', request: (client) => client.get('runs') })],
  ['start', RUNNERS, starting([SET])],
  ['start what is closed', ['admin', 'editor', 'program'], starting([aws('listed')])],
  ['skip', RUNNERS, acting('skip', 'paused', [FAIL])],
  ['cancel', RUNNERS, acting('cancel', 'paused', [FAIL])],
  ['approve', ['admin', 'editor'], acting('approve', 'awaiting_approval', [APPROVAL])],
  ['skip an approval', ['admin', 'editor'], acting('skip', 'awaiting_approval', [APPROVAL])],
];

test.each(DEEDS)('on every surface, those who may %s are %j', async (_, allowed, prepare) => {
  let deed = await prepare();
  for (const { name, role = '', ways } of visitors) {
    for (const [surface, way] of Object.entries(ways)) {
      const isDone = await way(deed);
      expect([name, surface, isDone]).toEqual([name, surface, allowed.includes(role)]);
      if (isDone) deed = await prepare();
    }
  }
});

test("a default role gives a worker's rights in chat, and none to a guest or another project's token", async () => {
  await ok(room.bot.admin.put('default-role', { role: 'worker' }));
  const way = (name: string, surface: string) => visitors.find((each) => each.name === name)!.ways[surface]!;
  for (const [, allowed, prepare] of DEEDS) {
    const deed = await prepare();
    expect(await way('guest', 'slack')(deed)).toBe(false);
    expect(await way('neighbour', 'api')(deed)).toBe(false);
    expect(await way('stranger', 'slack')(deed)).toBe(allowed.includes('worker'));
  }
});
