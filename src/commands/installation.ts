import { secretsIn } from '../app/log.ts';
import { createLog, type Log } from '../core/log.ts';
import { DEFAULT_PROJECT } from '../services/context.ts';
import { readSettings, type Settings } from '../settings.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { holdsData } from '../store/embedded/folders.ts';
import { createRecords, type Records } from '../store/records.ts';
import { secretKeyFor } from '../store/secret-key.ts';
import { type Message, msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { interruptible } from './interruption.ts';

interface Installation {
  settings: Settings;
  database: Database;
  records: Records;
  log: Log;
  /** Long work calls this between its parts. */
  stopIfAsked(): void;
}

type Work<Result> = (installation: Installation) => Promise<Result>;

/** Works on the database itself, so it doesn't matter whether a server is running. */
export function withInstallation<Result>(settings: Settings, work: Work<Result>): Promise<Result> {
  return interruptible(async (asked) => {
    const stopIfAsked = (): void => {
      if (asked.aborted) throw new Failure(EXIT.interrupted, msg('cli.interrupted'));
    };
    const secretKey = await secretKeyFor(settings);
    const log = createLog(settings.logLevel, secretsIn(settings));
    const database = await openDatabase(settings, log);
    try {
      stopIfAsked();
      const records = createRecords(database, secretKey, settings.oldSecretKey);
      return await work({ settings, database, records, log, stopIfAsked });
    } finally {
      await database.close();
    }
  });
}

/** In the wrong folder, or on a mistyped database, there would be nothing to do, and that would read as success. */
export async function withUsedInstallation<Result>(work: Work<Result>): Promise<Result> {
  const settings = readSettings(process.env);
  const unused = new Failure(EXIT.failed, msg('cli.neverUsed', { place: placeOf(settings) }));
  if (!settings.mongodbUri && !holdsData(settings.dataDir)) throw unused;
  return withInstallation(settings, async (installation) => {
    if (!(await isUsed(installation))) throw unused;
    return work(installation);
  });
}

export async function isUsed({ records }: Installation): Promise<boolean> {
  return (await records.projects.get(DEFAULT_PROJECT)) !== undefined;
}

export function placeOf({ mongodbUri, dataDir }: Settings): Message {
  return mongodbUri ? msg('cli.placeUri') : msg('cli.placeFolder', { folder: dataDir });
}
