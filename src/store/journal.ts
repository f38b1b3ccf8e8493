import { randomUUID } from 'node:crypto';
import type { Entry } from '../engine/changes.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { insertEach } from './insert.ts';
import type { Persist } from './outage.ts';

interface EntryDocument {
  /** Run and sequence. Its uniqueness is the fence: a stale worker or a second click loses the insert. */
  _id: string;
  seq: number;
  at: number;
  /** JSON text, as users' keys may hold dots and `$`. */
  changes: string;
  /** Tells our own entry from another's when the reply to an insert was lost. */
  writeId: string;
}

export interface Journal {
  /** Resolves once the entry is durable, or with false if another took its place. Outlasts an outage. */
  append(runId: string, entry: Entry): Promise<boolean>;
  /** The entries after `after`, one at a time, since a long run's don't fit in memory together. */
  read(runId: string, after?: number, upTo?: number): AsyncIterable<Entry>;
  /** Those of these runs that have an entry past the one given, in one query. */
  movedOn(positions: readonly { id: string; seq: number }[]): Promise<string[]>;
  /** Removes the entries of a top-level run and of all its children. */
  removeFamily(rootId: string): Promise<void>;
}

type KeyRange = { $gt: string; $lte: string };

const LAST_SEQ = 999_999_999;
const READ_BATCH = 1000;

// Entries never change and there is one for every step, so they bypass mongoose's casting.
export function createJournal({ db, durable }: Database, persist: Persist): Journal {
  const entries = db.collection<EntryDocument>('journal');
  const insert = batched((documents: EntryDocument[]) => insertEach(entries, documents));

  function find(_id: KeyRange, readConcern?: 'linearizable'): AsyncIterable<Entry> {
    return entries
      .find({ _id }, { sort: '_id', batchSize: READ_BATCH, readConcern })
      .map(({ seq, at, changes }): Entry => ({ seq, at, changes: JSON.parse(changes) }));
  }

  /** A primary shows entries that a failover can still roll back. Waiting costs a write, so we look first. */
  async function* findDurable(_id: KeyRange): AsyncIterable<Entry> {
    if (await entries.findOne({ _id }, { projection: { _id: 1 } })) yield* find(_id, 'linearizable');
  }

  return {
    append(runId, { seq, at, changes }) {
      const document = {
        _id: keyOf(runId, seq),
        seq,
        at,
        changes: JSON.stringify(changes),
        writeId: randomUUID(),
      };
      const isOurs = async (): Promise<boolean> =>
        (await entries.countDocuments({ _id: document._id, writeId: document.writeId })) > 0;
      return persist(async () => (await insert(document)) || isOurs());
    },

    read(runId, after = 0, upTo = LAST_SEQ) {
      const _id = { $gt: keyOf(runId, after), $lte: keyOf(runId, upTo) };
      return durable.w === 'majority' && upTo === LAST_SEQ ? findDurable(_id) : find(_id);
    },

    async movedOn(positions) {
      const next = positions.map(({ id, seq }) => keyOf(id, seq + 1));
      const found = await entries.find({ _id: { $in: next } }, { projection: { _id: 1 } }).toArray();
      return found.map(({ _id }) => _id.slice(0, _id.indexOf(':')));
    },

    async removeFamily(rootId) {
      await entries.deleteMany({ _id: familyOf(rootId) });
    },
  };
}

/** A child's id begins with its top-level run's, and those are all of one length. */
export function familyOf(rootId: string): { $gte: string; $lt: string } {
  return { $gte: rootId, $lt: `${rootId}~` };
}

function keyOf(runId: string, seq: number): string {
  return `${runId}:${String(seq).padStart(String(LAST_SEQ).length, '0')}`;
}
