import { createLog, type Log } from '../core/log.ts';
import type { Settings } from '../settings.ts';
import { type Database, openDatabase } from '../store/database.ts';
import { createRecords, type Records } from '../store/records.ts';
import { secretKeyFor } from '../store/secret-key.ts';

export interface Installation {
  settings: Settings;
  database: Database;
  records: Records;
  log: Log;
}

/** Works on the database itself, so it doesn't matter whether a server is running. */
export async function withInstallation<Result>(
  settings: Settings,
  work: (installation: Installation) => Promise<Result>,
): Promise<Result> {
  const secretKey = await secretKeyFor(settings);
  const log = createLog(settings.logLevel);
  const database = await openDatabase(settings, log);
  try {
    const records = createRecords(database, secretKey, settings.oldSecretKey);
    return await work({ settings, database, records, log });
  } finally {
    await database.close();
  }
}
