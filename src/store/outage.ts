import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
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

interface DriverConnection extends EventEmitter {
  error: Error | null;
  writeCommand(...args: unknown[]): Promise<void>;
}

/**
 * The driver (7.10) waits for ever for `drain` when it writes to a socket that has just closed, which would
 * strand a run, or stop the heartbeat, with no error. This makes that write fail as any other lost one does.
 * Its only public remedy, `timeoutMS`, would also cut off long cursors and migrations.
 */
function failWritesOnClose(): void {
  const requireAsMongoose = createRequire(createRequire(import.meta.url).resolve('mongoose'));
  const prototype: DriverConnection = requireAsMongoose('mongodb/lib/cmap/connection.js').Connection
    .prototype;
  const { writeCommand } = prototype;
  prototype.writeCommand = function (this: DriverConnection, ...args): Promise<void> {
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(this.error);
      if (this.error) fail();
      this.once('close', fail);
      void writeCommand
        .apply(this, args)
        .then(resolve, reject)
        .finally(() => this.off('close', fail));
    });
  };
}

failWritesOnClose();
