import { MongoBackend } from '@agendajs/mongo-backend';
import { Agenda, InMemoryNotificationChannel } from 'agenda';
import type { Log } from '../core/log.ts';
import type { Database } from './database.ts';

/** Agenda doesn't fence, so every job must be safe to run twice, and at once. */
export function createAgenda({ db }: Database, log: Log): Agenda {
  const agenda = new Agenda({
    backend: new MongoBackend({ mongo: db, ensureIndex: false }),
    // Without a channel, a job that is due before the next poll waits for that poll.
    notificationChannel: new InMemoryNotificationChannel(),
    processEvery: 2000,
    defaultLockLifetime: 5000,
    maxConcurrency: 200,
    removeOnComplete: true,
  });
  agenda.on('error', (error) => {
    // A stop doesn't wait for Agenda's own reads and writes, so closing the database may cut one short.
    log[agenda.isActiveJobProcessor() ? 'warn' : 'debug']({ err: error }, 'Agenda reported an error');
  });
  agenda.on('fail', (error: unknown) => log.error({ err: error }, 'A job failed'));
  return agenda;
}
