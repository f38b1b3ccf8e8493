import { EventEmitter, once } from 'node:events';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createAgenda } from '../../src/store/agenda.ts';
import { openTestDatabase } from '../support/database.ts';

test.each([
  ['a warning while Agenda runs', false],
  ['no warning once it has stopped', true],
])('a look for jobs that finds the database closed is %s', async (_, isStopped) => {
  const warnings: string[] = [];
  const database = await openTestDatabase();
  const agenda = createAgenda(database, pino({ level: 'warn' }, { write: (line) => warnings.push(line) }));
  onTestFinished(() => agenda.stop());
  agenda.define('any', async () => {});
  const look = new EventEmitter();
  const getNextJob = agenda.db.getNextJobToRun.bind(agenda.db);
  vi.spyOn(agenda.db, 'getNextJobToRun').mockImplementation(async (...query) => {
    look.emit('begun');
    await once(look, 'go on');
    return getNextJob(...query);
  });
  await Promise.all([once(look, 'begun'), agenda.start()]);

  if (isStopped) await agenda.stop();
  await database.close();
  look.emit('go on');
  await once(agenda, 'error');
  expect(warnings.length === 0).toBe(isStopped);
});
