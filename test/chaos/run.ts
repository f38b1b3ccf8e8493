import { chanceFrom } from './chance.ts';
import { violationsIn } from './checks/index.ts';
import { gatherEvidence } from './evidence.ts';
import { inflictFaults } from './faults.ts';
import { setPeopleToWork } from './people.ts';
import type { ReplicaSet } from './replica-set.ts';
import { until } from './until.ts';
import { createWorld, type World } from './world.ts';

export interface ChaosOptions {
  seed: number;
  faults: number;
  /** The address of a database that is left alone, or a replica set to break. */
  database: string | ReplicaSet;
  withoutFencing?: boolean;
  onProgress?(faults: number): void;
}

const timing = { heartbeat: 300, deadAfter: 2400, sweep: 500, grace: 2000 };
const deliveryTiming = { poll: 200, lease: 3000, backoff: 100, grace: 1000, rateScale: 0 };
const HEALING_MS = 180_000;

/** Lets people work while things break, mends everything, waits for quiet, and has the checker judge. */
export async function runChaos({ seed, faults: count, database, withoutFencing, onProgress }: ChaosOptions) {
  const [mongodbUri, replicaSet] = typeof database === 'string' ? [database] : [database.uri, database];
  const chance = chanceFrom(`${seed} outside`);
  const world = await createWorld({ mongodbUri, chance, timing, deliveryTiming, withoutFencing });
  let people: ReturnType<typeof setPeopleToWork> | undefined;
  try {
    people = setPeopleToWork(world, await world.open(), chance);
    const victims = { world, replicaSet, deadAfter: timing.deadAfter };
    const faults: string[] = [];
    await inflictFaults(victims, chanceFrom(`${seed} faults`), count, (name) => {
      faults.push(name);
      onProgress?.(faults.length);
    });
    await people.finish();
    const { orders, presses } = people;
    const gather = () => gatherEvidence(world, orders, presses);
    // If it never gets quiet, the checker says what is left.
    const evidence = await until('quiet', () => whileQuiet(world, gather), HEALING_MS).catch(gather);
    return { faults, evidence, violations: violationsIn(evidence) };
  } finally {
    await people?.leave();
    await world.close();
  }
}

/** Slack acknowledges a slow start before it is stored, so a late one may come while we read. */
async function whileQuiet<Value>(world: World, read: () => Promise<Value>) {
  const countRuns = () => world.db.collection('runs').countDocuments();
  const runs = await countRuns();
  const value = (await isQuiet(world)) && (await read());
  return (await isQuiet(world)) && runs === (await countRuns()) && value;
}

async function isQuiet({ db }: World) {
  const open = { $or: [{ wakeAt: { $exists: true } }, { header: { $exists: true }, endedAt: null }] };
  if (await db.collection('runs').findOne(open)) return false;
  return !(await db.collection('outbox').findOne({ owedAt: { $exists: true } }));
}
