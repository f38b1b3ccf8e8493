import type { mongo } from 'mongoose';

export async function createProjectIndexes(db: mongo.Db): Promise<void> {
  const indexes: Record<string, mongo.IndexDescription[]> = {
    members: [{ key: { project: 1, email: 1 }, unique: true }, { key: { email: 1 } }],
    credentials: [
      { key: { hash: 1 }, unique: true },
      { key: { holder: 1 } },
      { key: { expiresAt: 1 }, expireAfterSeconds: 0 },
    ],
    connections: [{ key: { project: 1, name: 1 }, unique: true }],
    runbooks: [{ key: { project: 1, slug: 1 }, unique: true }, { key: { project: 1, callees: 1 } }],
    audit: [{ key: { project: 1, at: -1, _id: -1 } }],
  };
  await Promise.all(Object.entries(indexes).map(([name, list]) => db.collection(name).createIndexes(list)));
}
