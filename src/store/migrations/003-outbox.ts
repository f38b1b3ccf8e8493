import type { mongo } from 'mongoose';

export async function createOutboxIndexes(db: mongo.Db): Promise<void> {
  const expiry = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };
  await db
    .collection('outbox')
    .createIndexes([
      { key: { service: 1, owedAt: 1 }, partialFilterExpression: { owedAt: { $exists: true } } },
      { key: { run: 1 } },
      { key: { posts: 1 }, sparse: true },
      { key: { lapsesAt: 1 }, expireAfterSeconds: 0, sparse: true },
      expiry,
    ]);
  await db.collection('publishers').createIndexes([expiry]);
  await db.collection('chat_calls').createIndexes([expiry]);
}
