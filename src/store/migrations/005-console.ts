import type { mongo } from 'mongoose';

export async function createConsoleIndexes(db: mongo.Db): Promise<void> {
  await db
    .collection('consoleMessages')
    .createIndexes([
      { key: { id: 1 }, unique: true },
      { key: { key: 1 }, unique: true },
      { key: { audience: 1, inChannel: 1, id: -1 } },
      { key: { thread: 1 }, sparse: true },
      { key: { expiresAt: 1 }, expireAfterSeconds: 0 },
    ]);
}
