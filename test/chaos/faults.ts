import { setTimeout as sleep } from 'node:timers/promises';
import type { CrashPoint } from '../../src/runner/crash-points.ts';
import type { Bot, Signal } from './bot.ts';
import type { Chance } from './chance.ts';
import type { ReplicaSet } from './replica-set.ts';
import type { World } from './world.ts';

/** Faults of one lane come one after another; the lanes overlap. */
interface Fault {
  lane: string;
  /** Breaks something, mends it, and says what it did. */
  inflict(): Promise<string>;
  calmMs: number;
}

export interface Victims {
  world: World;
  replicaSet?: ReplicaSet;
  /** A freeze lasts up to twice this, so that some end before a takeover and some after. */
  deadAfter: number;
}

const CRASH_POINTS = Object.keys({
  run_inserted: true,
  lock_taken: true,
  entry_expected: true,
  before_request: true,
  receipt_kept: true,
  before_outcome: true,
  before_followers: true,
  before_parking: true,
} satisfies Record<CrashPoint, true>) as CrashPoint[];
const CRASH_POINT_PATIENCE_MS = 5000;
const ALONE_MS = 1200;
/** How far one lane may get ahead of the others, in faults. */
const LEAD = 12;

const CHAT_METHODS = {
  slack: ['chat.postMessage', 'chat.postMessage', 'chat.update', 'conversations.history'],
  teams: ['send', 'createConversation', 'update'],
};
const SSM_FAULTS = [
  ['SendCommand', 'lost-reply'],
  ['SendCommand', 'lost-request'],
  ['SendCommand', 'throttle'],
  ['SendCommand', 'outage'],
  ['GetCommandInvocation', 'outage'],
  ['GetCommandInvocation', 'throttle'],
  ['GetCommandInvocation', 'not-visible'],
] as const;

/** Inflicts the faults that follow from the seed, and names each once it is mended. */
export async function inflictFaults(
  victims: Victims,
  chance: Chance,
  count: number,
  onMended: (name: string) => void,
) {
  const lanes = new Map<string, Promise<unknown>>();
  const begun: Promise<unknown>[] = [];
  for (const { lane, inflict, calmMs } of Array.from({ length: count }, () => drawFault(victims, chance))) {
    const turn = Promise.all([lanes.get(lane), begun.at(-LEAD)]);
    begun.push(turn);
    const done = turn
      .then(inflict)
      .then(onMended)
      .then(() => sleep(calmMs));
    lanes.set(lane, done);
  }
  await Promise.all(lanes.values());
}

function drawFault({ world, replicaSet, deadAfter }: Victims, chance: Chance): Fault {
  const draw = chance.between(replicaSet ? 0 : 2, 19);
  if (draw < 2) return databaseFault(replicaSet!, chance);
  if (draw < 11) {
    const index = chance.between(0, world.bots.length - 1);
    const inflict = processFault(world.bots[index]!, chance, deadAfter);
    return { lane: `process ${index}`, inflict, calmMs: chance.between(500, 3000) };
  }
  const lane = chance.pick(['slack', 'teams', 'ssm'] as const);
  const [name, spoil] = lane === 'ssm' ? ssmFault(world, chance) : chatFault(world, lane, chance);
  const lastsMs = chance.between(1000, 4000);
  const inflict = () => sleep(lastsMs, spoil()).then((mend) => void mend() ?? `${lane}: ${name}`);
  return { lane, inflict, calmMs: chance.between(200, 2000) };
}

function processFault(bot: Bot, chance: Chance, deadAfter: number) {
  const signal = chance.pick<Signal>([
    'SIGKILL',
    'SIGKILL',
    'SIGKILL',
    'SIGSTOP',
    'SIGSTOP',
    'SIGSTOP',
    'SIGTERM',
  ]);
  const point = signal === 'SIGTERM' || chance.oneIn(4) ? undefined : chance.pick(CRASH_POINTS);
  const frozenMs = chance.between(deadAfter / 2, deadAfter * 2);
  return async () => {
    const isAtPoint = await (point
      ? bot.signalAt(point, signal, CRASH_POINT_PATIENCE_MS)
      : bot.signal(signal));
    if (signal === 'SIGSTOP') await sleep(frozenMs).then(bot.thaw);
    if (signal !== 'SIGSTOP' || !bot.url()) await bot.start();
    return `${signal}: ${isAtPoint ? point : 'at random'}`;
  };
}

function databaseFault({ members, primary, stepDown }: ReplicaSet, chance: Chance): Fault {
  const [anyMember, downMs] = [chance.pick(members), chance.between(0, 3000)];
  async function restart(killed: typeof members) {
    await Promise.all(killed.map((member) => member.kill()));
    await sleep(downMs);
    await Promise.all(killed.map((member) => member.start()));
  }
  /** The primary takes writes that nobody else gets, and the others then go on without them. */
  async function rollBack() {
    const deposed = await primary();
    const others = members.filter((member) => member !== deposed);
    await Promise.all(others.map((member) => member.kill()));
    await sleep(ALONE_MS);
    await deposed.kill();
    await Promise.all(others.map((member) => member.start()));
    await primary();
    await deposed.start();
  }
  const ways = {
    rollback: rollBack,
    'step-down': stepDown,
    'primary killed': async () => restart([await primary()]),
    'any member killed': () => restart([anyMember]),
    'all members killed': () => restart(members),
  };
  const names = Object.keys(ways) as (keyof typeof ways)[];
  const name = chance.pick([...names, 'step-down', 'rollback'] as const);
  async function inflict() {
    await ways[name]();
    await primary();
    return `database: ${name}`;
  }
  return { lane: 'database', inflict, calmMs: chance.between(2000, 6000) };
}

/** A name, and a function that spoils the service and gives one that mends it. */
type ServiceFault = [string, () => () => void];

function chatFault(world: World, service: 'slack' | 'teams', chance: Chance): ServiceFault {
  const fake = world[service];
  const fault = chance.pick(['outage', 429, 500, 'hang', 'lose-reply', 'lose-reply'] as const);
  const method = chance.pick(CHAT_METHODS[service]);
  function spoil() {
    if (fault === 'outage') fake.outage();
    else fake.failNext(method, fault, { times: 3 });
    return fake.recover;
  }
  return [String(fault), spoil];
}

function ssmFault({ ssm }: World, chance: Chance): ServiceFault {
  const [operation, fault] = chance.pick(SSM_FAULTS);
  return [fault, () => ssm.fail(operation, fault, 2)];
}
