import { setTimeout as sleep } from 'node:timers/promises';
import { mongo } from 'mongoose';
import type { Log } from '../core/log.ts';

const RETRY_MS = 250;

export type Persist = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Repeats idempotent work for as long as the database fails it, until `closing` fires. */
export function persisting(log: Log, closing: AbortSignal): Persist {
  return async (work) => {
    for (let failures = 0; ; failures += 1) {
      try {
        return await work();
      } catch (error) {
        const isOurs = !(error instanceof mongo.MongoError) || error instanceof mongo.MongoAPIError;
        if (isOurs || closing.aborted) throw error;
        if (failures === 0) log.warn({ err: error }, 'A database operation failed, and will be repeated');
        await sleep(RETRY_MS);
      }
    }
  };
}
