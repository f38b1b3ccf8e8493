import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { mongo } from 'mongoose';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import type { Database } from './database.ts';

/** Tells a database from a copy of it, such as a restored backup. A disk's snapshot can't be told. */
export interface Origin {
  isCopy: boolean;
  /** From now on, this is the original. */
  adopt(): Promise<void>;
}

interface Whereabouts {
  mongodbUri?: string;
  dataDir: string;
}

const COLLECTION = 'origin';

/** No run may go on in a copy until the operator has said what it is. */
export async function assertOriginal(database: Database, whereabouts: Whereabouts): Promise<void> {
  if ((await readOrigin(database, whereabouts)).isCopy) throw new Refusal('conflict', msg('store.restored'));
}

/** The database holds a note of something that a copy does not keep. The first call writes it. */
export async function readOrigin({ db }: Database, { mongodbUri, dataDir }: Whereabouts): Promise<Origin> {
  const notes = db.collection<{ _id: string; mark: string }>(COLLECTION);
  const mark = `${await collectionId(db)}/${mongodbUri ? '' : await birthOfFiles(dataDir)}`;
  const noted = await notes.findOneAndUpdate(
    { _id: COLLECTION },
    { $setOnInsert: { mark } },
    { upsert: true },
  );
  return {
    isCopy: noted !== null && noted.mark !== mark,
    async adopt() {
      await notes.updateOne({ _id: COLLECTION }, { $set: { mark } });
    },
  };
}

/** `mongorestore` gives each collection a new one. The members of a replica set share it. */
async function collectionId(db: mongo.Db): Promise<string> {
  const runs = await db.listCollections({ name: 'runs' }, { nameOnly: false }).next();
  return String(runs?.info?.uuid);
}

/** mongod writes this file once. No way of copying or unpacking it on Linux keeps its time of birth. */
async function birthOfFiles(dataDir: string): Promise<number> {
  return (await stat(join(dataDir, 'mongodb/WiredTiger'))).birthtimeMs;
}
