import type { mongo } from 'mongoose';

export async function createInboxIndexes(db: mongo.Db): Promise<void> {
  const expiry = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };
  await db
    .collection('inbox')
    .createIndexes([
      { key: { person: 1, at: -1, _id: -1 } },
      { key: { person: 1, readAt: 1, project: 1, expiresAt: 1 } },
      { key: { source: 1 } },
      expiry,
    ]);
  await db.collection('announcements').createIndexes([expiry]);
}
