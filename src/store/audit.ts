import type { Actor, Surface } from '../core/actor.ts';
import type { JsonObject } from '../core/json.ts';
import type { Message } from '../text/message.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { insertEach } from './insert.ts';

export interface AuditEntry {
  id: string;
  project: string;
  at: number;
  actor: Actor;
  surface: Surface;
  /** Such as `runbook.save`. */
  action: string;
  target: string;
  details?: JsonObject;
  /** Why it was refused. Absent if it was done. */
  refusal?: Message;
}

/** Each part that is given narrows the list. */
export interface AuditFilter {
  /** An actor's id. */
  actor?: string;
  action?: string;
  outcome?: 'done' | 'refused';
}

/** There is no way to change or remove an entry. */
export interface AuditStore {
  /** An entry whose id is there already is left out. */
  append(entry: AuditEntry): Promise<void>;
  /** Newest first. */
  list(
    project: string,
    filter: AuditFilter,
    limit: number,
    before?: Pick<AuditEntry, 'at' | 'id'>,
  ): Promise<AuditEntry[]>;
}

interface AuditDocument extends Omit<AuditEntry, 'id' | 'details' | 'refusal'> {
  _id: string;
  refused?: true;
  /** The details and the refusal, as JSON text. */
  rest: string;
}

// Every run writes here, so entries go in batches, past mongoose's casting.
export function createAuditStore({ db }: Database): AuditStore {
  const entries = db.collection<AuditDocument>('audit');
  const insert = batched((documents: AuditDocument[]) => insertEach(entries, documents));
  return {
    async append({ id, details, refusal, ...entry }) {
      await insert({
        _id: id,
        ...entry,
        ...(refusal && { refused: true }),
        rest: JSON.stringify({ details, refusal }),
      });
    },
    list(project, { actor, action, outcome }, limit, before) {
      const wanted = {
        ...(actor && { 'actor.id': actor }),
        ...(action && { action }),
        ...(outcome && { refused: outcome === 'refused' || { $exists: false } }),
      };
      const older = before && {
        at: { $lte: before.at },
        $or: [{ at: { $lt: before.at } }, { _id: { $lt: before.id } }],
      };
      return entries
        .find({ project, ...wanted, ...older }, { sort: { at: -1, _id: -1 }, limit })
        .map(
          ({ _id, rest, refused: _, ...entry }): AuditEntry => ({ id: _id, ...entry, ...JSON.parse(rest) }),
        )
        .toArray();
    },
  };
}
