import { EventEmitter, once } from 'node:events';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { createLanes } from '../../src/triggers/lanes.ts';
import { botForTest } from './support.ts';

/** A lane whose passes end when they are told to. */
function setUp() {
  const logged: string[] = [];
  const { open, close } = createLanes(pino({ level: 'warn' }, { write: (line) => void logged.push(line) }));
  const gate = new EventEmitter();
  let passes = 0;
  const lane = open('test', async () => {
    const number = ++passes;
    await once(gate, 'end');
    return number;
  });
  const begun = (count: number) => expect.poll(() => passes).toBe(count);
  return { lane, close, gate, begun, logged };
}

test('however often a busy lane is asked, one more pass follows, also after a failure', async () => {
  const { lane, gate, begun, logged } = setUp();
  const first = lane();
  await begun(1);
  const later = [lane(), lane()];
  gate.emit('error', new Error('No database'));
  await begun(2);
  gate.emit('end');
  expect(await Promise.all([first, ...later])).toEqual([undefined, 2, 2]);
  expect(logged).toHaveLength(1);
});

test('closing waits for the pass under way, and begins no other', async () => {
  const { lane, close, gate, begun } = setUp();
  const results: unknown[] = [];
  void lane().then((result) => results.push(result));
  await begun(1);
  const next = lane();
  setImmediate(() => gate.emit('end'));
  await close(60_000);
  expect([...results, await next]).toEqual([1, undefined]);
});

test('a pass that outlasts the grace holds up no stop, and fails quietly', async () => {
  const { lane, close, gate, begun, logged } = setUp();
  const abandoned = lane();
  await begun(1);
  await close(1);
  gate.emit('error', new Error('The database is closed'));
  expect([await abandoned, logged]).toEqual([undefined, []]);
});

test('a sweep with nothing to do asks once for each kind of work', async () => {
  // Agenda's own sweep comes once, at the start.
  const bot = await botForTest({ timing: { sweep: 3_600_000 } });
  const { database, triggers } = bot.app;
  const namespaces = ['errands', 'errands', 'firings', 'proposals', 'triggers'].map(
    (name) => `${database.db.databaseName}.${name}`,
  );
  async function askedInSweep() {
    await database.db.command({ profile: 2 });
    await triggers.sweep();
    await database.db.command({ profile: 0 });
    const profile = database.db.collection('system.profile');
    const asked = await profile.find({ ns: { $in: namespaces } }).toArray();
    await profile.drop();
    return asked.map(({ ns }) => ns).sort();
  }
  await expect.poll(askedInSweep).toEqual(namespaces);
});
