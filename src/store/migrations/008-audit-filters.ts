import type { mongo } from 'mongoose';

export async function createAuditFilterIndexes(db: mongo.Db): Promise<void> {
  const newestFirst = { at: -1, _id: -1 } as const;
  await db
    .collection('audit')
    .createIndexes([
      { key: { project: 1, 'actor.id': 1, ...newestFirst } },
      { key: { project: 1, action: 1, ...newestFirst } },
      { key: { project: 1, refused: 1, ...newestFirst }, partialFilterExpression: { refused: true } },
    ]);
}
