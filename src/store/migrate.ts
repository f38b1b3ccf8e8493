import type { mongo } from 'mongoose';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';

export interface Migration {
  version: number;
  /** Must be idempotent: it runs again after a crash, and in several processes that start together. */
  up(db: mongo.Db): Promise<void>;
}

/** Brings the stored format up to date. It takes no lock, so a process that dies holds nobody up. */
export async function migrate(db: mongo.Db, migrations: readonly Migration[]): Promise<void> {
  const format = db.collection<{ _id: string; version: number }>('format');
  const supported = migrations.at(-1)?.version ?? 0;
  for (;;) {
    const stored = (await format.findOne({ _id: 'format' }))?.version ?? 0;
    if (stored > supported) throw new Refusal('conflict', msg('store.newerFormat', { stored, supported }));
    const next = migrations.find(({ version }) => version > stored);
    if (!next) return;
    await next.up(db);
    // $max, as a faster process may be further on by now.
    await format.updateOne({ _id: 'format' }, { $max: { version: next.version } }, { upsert: true });
  }
}
