import type { mongo } from 'mongoose';

export async function createTriggerIndexes(db: mongo.Db): Promise<void> {
  const expiry = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };
  await Promise.all([
    db
      .collection('triggers')
      .createIndexes([{ key: { project: 1, name: 1 } }, { key: { nextTickAt: 1 }, sparse: true }]),
    db
      .collection('firings')
      .createIndexes([
        { key: { outcome: 1, trigger: 1, at: 1 } },
        { key: { trigger: 1, at: -1 } },
        { key: { trigger: 1, fingerprint: 1, at: -1 } },
        expiry,
      ]),
    db.collection('alert_episodes').createIndexes([expiry]),
    db.collection('errands').createIndex({ dueAt: 1 }),
    db.collection('agents').createIndexes([{ key: { project: 1, name: 1 } }, { key: { tokenHash: 1 } }]),
    db
      .collection('proposals')
      .createIndexes([
        { key: { project: 1, agent: 1, at: -1 } },
        { key: { dueAt: 1 }, sparse: true },
        expiry,
      ]),
  ]);
}
