import type { mongo } from 'mongoose';

const having = (field: string): mongo.Document => ({ [field]: { $exists: true } });

export async function createRunIndexes(db: mongo.Db): Promise<void> {
  await db.collection('runs').createIndexes([
    { key: { project: 1, number: -1 }, unique: true, partialFilterExpression: having('project') },
    { key: { project: 1, runbook: 1, number: -1 } },
    { key: { project: 1, status: 1, number: -1 } },
    {
      key: { project: 1, idempotencyKey: 1 },
      unique: true,
      partialFilterExpression: having('idempotencyKey'),
    },
    { key: { project: 1, lock: 1 }, unique: true, partialFilterExpression: having('lock') },
    { key: { project: 1, wantsLock: 1, number: 1 }, partialFilterExpression: having('wantsLock') },
    { key: { wakeAt: 1 }, partialFilterExpression: having('wakeAt') },
    { key: { endedAt: 1 }, partialFilterExpression: having('endedAt') },
  ]);
  await db.collection('processes').createIndex({ beatAt: 1 }, { expireAfterSeconds: 86_400 });
  // With Agenda's own index, picking up a job scans every job of that name that is not due yet.
  await db.collection('agendaJobs').createIndex({ name: 1, lockedAt: 1, nextRunAt: 1, priority: -1 });
  await db
    .collection('agendaJobs')
    .createIndex({ name: 1 }, { unique: true, partialFilterExpression: { type: 'single' } });
}
