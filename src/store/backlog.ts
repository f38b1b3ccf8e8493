import { isFinal, RUN_STATUSES } from '../engine/run-state.ts';
import type { Database } from './database.ts';

export const UNFINISHED = RUN_STATUSES.filter((status) => !isFinal(status));

export interface Backlog {
  runs: { _id: string; count: number }[];
  messages: { _id: string; count: number; oldestAt: number }[];
}

/** Unfinished runs by status, and owed messages by service. It reads their index entries, and nothing of the past. */
export async function readBacklog({ db }: Database): Promise<Backlog> {
  const count = { $sum: 1 };
  const projects = await db.collection('projects').distinct('_id');
  const [runs, messages] = await Promise.all([
    db
      .collection('runs')
      .aggregate<Backlog['runs'][number]>(
        [
          { $match: { project: { $in: projects }, status: { $in: UNFINISHED } } },
          { $group: { _id: '$status', count } },
        ],
        { hint: { project: 1, status: 1, number: -1 } },
      )
      .toArray(),
    db
      .collection('outbox')
      .aggregate<Backlog['messages'][number]>(
        [
          { $match: { owedAt: { $exists: true } } },
          { $group: { _id: '$service', count, oldestAt: { $min: '$owedAt' } } },
        ],
        { hint: { service: 1, owedAt: 1 } },
      )
      .toArray(),
  ]);
  return { runs, messages };
}
