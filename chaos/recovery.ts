import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bot } from '../test/chaos/bot.ts';
import { chanceFrom } from '../test/chaos/chance.ts';
import { until } from '../test/chaos/until.ts';
import { createWorld, type World } from '../test/chaos/world.ts';

/** `first` runs alone at the start of each trial, so it has the jobs and the publisher's lease. */
interface Scene {
  world: World;
  first: Bot;
  second: Bot;
  type(words: string): Promise<unknown>;
}

const SLOW_STEP_MS = 5000;
const CANCELS = 20;

/** Each trial gives milliseconds. */
const TRIALS: [what: string, limitMs: number, trial: (scene: Scene) => Promise<number>][] = [
  ['SIGKILL, until another process goes on', 20_000, killed],
  ['SIGKILL in the sweep job, until another goes on', 20_000, killedInSweep],
  ['SIGKILL of the only process, until its successor goes on', 20_000, restarted],
  [`A cancel, until another process drops its request (slowest of ${CANCELS})`, 1000, cancelled],
  ["SIGTERM, from the step's end until another sends the next", 20_000, terminated],
  ['SIGKILL of the publisher, until the card is right', 20_000, (scene) => failedOver(scene, 'SIGKILL')],
  ['SIGTERM of the publisher, until the card is right', 20_000, (scene) => failedOver(scene, 'SIGTERM')],
];

/** Prints each figure, and says whether all were within their limits. */
export async function measureRecovery(mongodbUri: string, rounds: number): Promise<boolean> {
  const world = await createWorld({ mongodbUri, chance: chanceFrom('recovery') });
  const [first, second] = world.bots as [Bot, Bot];
  const [person] = await world.open([first]);
  const scene = { world, first, second, type: async (words: string) => person?.slack.type(words) };
  let isWithinLimits = true;
  for (const [what, limitMs, trial] of TRIALS) {
    const times: number[] = [];
    while (times.length < rounds) {
      if (second.url()) await second.signal('SIGTERM');
      if (!first.url()) await first.start();
      times.push(await trial(scene));
    }
    const isMet = Math.max(...times) <= limitMs;
    isWithinLimits &&= isMet;
    const seconds = times.map((time) => (time / 1000).toFixed(2)).join(', ');
    console.log(`${what}: ${seconds} s (limit ${limitMs / 1000} s${isMet ? '' : ', MISSED'})`);
  }
  await world.close();
  return isWithinLimits;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

let serial = 0;

/** A run whose first request `first` has sent, and which gets no answer until `answer`. */
async function inFlight({ world, first }: Scene, method: 'GET' | 'POST') {
  const { target, api } = world;
  const slug = `held-${++serial}`;
  const step = (name: string) => ({
    name,
    type: 'http',
    method,
    url: `${target.origin}/${slug}/${name}`,
    timeout: 300,
  });
  await world.addRunbook(first, { name: slug, slug, steps: [step('held'), step('next')] });
  let answer = (): void => undefined;
  let dropped: Promise<unknown> | undefined;
  function hold(_: unknown, response: NodeJS.EventEmitter): Promise<object> {
    dropped = once(response, 'close');
    return new Promise((resolve) => {
      answer = () => resolve({});
    });
  }
  target.on(`/${slug}/held`, hold, {});
  const { id } = await api(first, `POST runbooks/${slug}/runs`, { mode: 'live' });
  await until('the request', () => dropped !== undefined);
  const wentOn = () => until('the next step', () => target.requestsTo(`/${slug}/next`).length > 0);
  return { id, answer, dropped, wentOn };
}

async function killed(scene: Scene): Promise<number> {
  const { wentOn } = await inFlight(scene, 'GET');
  await scene.second.start();
  return timed(() => scene.first.signal('SIGKILL').then(wentOn));
}

/** With its one run in flight, `first` gets to that point only by sweeping. */
async function killedInSweep(scene: Scene): Promise<number> {
  const { world, first, second } = scene;
  const { wentOn } = await inFlight(scene, 'GET');
  await second.start();
  await second.signal('SIGSTOP');
  const isAtPoint = await first.signalAt('before_parking', 'SIGKILL', 30_000);
  const job = await world.db.collection('agendaJobs').findOne({ name: 'sweep' });
  if (!isAtPoint || !job?.lockedAt) throw new Error('The process did not die with the sweep job locked.');
  return timed(() => second.thaw().then(wentOn));
}

async function restarted(scene: Scene): Promise<number> {
  const { wentOn } = await inFlight(scene, 'GET');
  return timed(() => scene.first.signal('SIGKILL').then(scene.first.start).then(wentOn));
}

async function cancelled(scene: Scene): Promise<number> {
  await scene.second.start();
  const times: number[] = [];
  while (times.length < CANCELS) {
    const { id, dropped } = await inFlight(scene, 'POST');
    const cancel = () => scene.world.api(scene.second, `POST runs/${id}/actions`, { action: 'cancel' });
    times.push(await timed(() => Promise.all([cancel(), dropped])));
  }
  return Math.max(...times);
}

/** After an unknown outcome the run would wait for a person, and this would give up. */
async function terminated(scene: Scene): Promise<number> {
  const { answer, wentOn } = await inFlight(scene, 'POST');
  await scene.second.start();
  const ended = scene.first.signal('SIGTERM');
  await sleep(SLOW_STEP_MS);
  answer();
  return timed(wentOn).finally(() => ended);
}

async function failedOver({ world, first, second, type }: Scene, signal: 'SIGKILL' | 'SIGTERM') {
  const slug = `card-${++serial}`;
  await world.addRunbook(first, { name: slug, slug, steps: [{ name: 'confirm', type: 'approval' }] });
  const cardSays = (words: string) =>
    until(`a card that says ${words}`, async () =>
      (await world.drivers.slack.channel()).some(({ text }) => text.startsWith(slug) && text.includes(words)),
    );
  world.routeChatTo(first);
  await type(`run ${slug} --live`);
  await cardSays('Awaiting approval');
  await second.start();
  const { items } = await world.api(second, `GET runs?runbook=${slug}`);
  return timed(async () => {
    await first.signal(signal);
    await world.api(second, `POST runs/${items[0].id}/actions`, { action: 'approve' });
    await cardSays('Completed');
  });
}
