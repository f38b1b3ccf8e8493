import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionName } from '../../src/engine/step-state.ts';
import type { Chance } from './chance.ts';
import type { Order, Press } from './evidence.ts';
import { emailOf, STARTED } from './runbooks.ts';
import type { World } from './world.ts';

type Person = Awaited<ReturnType<World['open']>>[number];
type Row = { _id: string; number: number; status: string; threadId: string; header: string };

const START_EVERY_MS = 400;
const LOOK_EVERY_MS = 300;
const MOST_UNFINISHED = 40;

const CHOICES: Record<string, ActionName[]> = {
  awaiting_approval: ['approve', 'approve', 'approve', 'approve', 'reject'],
  awaiting_input: ['answer'],
  paused: ['retry', 'retry', 'skip'],
};
const BUTTONS: Partial<Record<ActionName, RegExp>> = {
  approve: /^Approve$/,
  reject: /^Reject$/,
  answer: /^Done$/,
  retry: /^(Retry|Request approval again)$/,
  skip: /^Skip$/,
  cancel: /^Cancel run$/,
};

/** People who start runs and press buttons, on any process and any surface, and note what they were told. */
export function setPeopleToWork(world: World, people: Person[], chance: Chance) {
  const { api, bots, drivers } = world;
  const runs = world.db.collection<Row>('runs');
  const orders: Order[] = [];
  const presses: Press[] = [];
  const busy = new Map<string, Promise<unknown>>();
  let phase: 'working' | 'finishing' | 'gone' = 'working';

  const anyBot = () => chance.pick(bots.filter((bot) => bot.url()));
  function inChat(person: Person, service: 'slack' | 'teams') {
    world.routeChatTo(anyBot());
    if (chance.oneIn(5)) world[service].echoNext(2);
    return person[service];
  }

  async function start(order: Order) {
    const [person, slug] = [chance.pick(people), chance.pick(STARTED)];
    const way = chance.pick(['api', 'api', 'slack', 'teams'] as const);
    if (way !== 'api') return inChat(person, way).type(`run ${slug} order=${order.id} --live`);
    const body = { mode: 'live', inputs: { order: order.id } };
    const send = () => api(anyBot(), `POST runbooks/${slug}/runs`, body, { by: person.name, key: order.id });
    order.run = (await send().catch(send)).id;
    return undefined;
  }

  async function press(row: Row, action: ActionName) {
    const person = chance.pick(people);
    const { channel, thread, root } = JSON.parse(row.header);
    const pressed: Press = { id: `press-${presses.length}`, root: root.id, action, by: emailOf(person.name) };
    presses.push(pressed);
    const service: 'slack' | 'teams' | undefined = channel?.service;
    if (service && !chance.oneIn(6)) {
      const cards = await drivers[service].channel();
      const card = cards.findLast(({ text }) => text.includes(` · #${thread.number}\n`));
      const label = card?.buttons.find((each) => BUTTONS[action]!.test(each));
      return card && label && inChat(person, service).press(card, label);
    }
    const run = action === 'cancel' ? row.threadId : row._id;
    await api(anyBot(), `POST runs/${run}/actions`, { action, comment: pressed.id }, { by: person.name });
    pressed.acknowledged = true;
    return undefined;
  }

  /** Often two at once. Once the faults are over nobody cancels, which would hide a stranded run. */
  function attend(row: Row) {
    const cancels = phase === 'working' && chance.oneIn(row.status in CHOICES ? 15 : 150);
    const choices = cancels ? (['cancel'] as const) : CHOICES[row.status];
    if (!choices || busy.has(row._id)) return;
    const hands = Array.from({ length: chance.between(1, 2) }, () => press(row, chance.pick(choices)));
    keepBusy(row._id, [...hands, sleep(2 * LOOK_EVERY_MS)]);
  }

  /** Failures are expected: the process may be down, or someone else may have been quicker. */
  function keepBusy(key: string, work: Promise<unknown>[]) {
    busy.set(
      key,
      Promise.allSettled(work).then(() => busy.delete(key)),
    );
  }

  let unfinished = 0;
  async function look() {
    const rows = await runs.find({ status: { $nin: ['completed', 'failed', 'cancelled'] } }).toArray();
    unfinished = rows.length;
    if (phase !== 'gone') for (const row of rows) if (row.header) attend(row);
  }

  const starting = setInterval(() => {
    if (unfinished >= MOST_UNFINISHED) return;
    const order = { id: `order-${orders.length}` };
    orders.push(order);
    keepBusy(order.id, [start(order)]);
  }, START_EVERY_MS);
  const looking = setInterval(() => busy.has('look') || keepBusy('look', [look()]), LOOK_EVERY_MS);

  return {
    orders,
    presses,
    /** They start nothing more, and see what is open through. */
    async finish() {
      phase = 'finishing';
      clearInterval(starting);
      await Promise.all(busy.values());
    },
    async leave() {
      phase = 'gone';
      clearInterval(starting);
      clearInterval(looking);
      await Promise.all(busy.values());
    },
  };
}
