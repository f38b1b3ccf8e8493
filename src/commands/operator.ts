import { localUrl } from '../api/server.ts';
import { createLog } from '../core/log.ts';
import { createOperator, type Operator } from '../services/operator.ts';
import { readSettings } from '../settings.ts';
import { openDatabase } from '../store/database.ts';
import { createRecords } from '../store/records.ts';
import { secretKeyFor } from '../store/secret-key.ts';

/** Works on the database itself, so it doesn't matter whether a server is running. */
export async function asOperator<Result>(work: (operator: Operator) => Promise<Result>): Promise<Result> {
  const settings = readSettings(process.env);
  const secretKey = await secretKeyFor(settings);
  const database = await openDatabase(settings, createLog(settings.logLevel));
  try {
    const operator = createOperator({
      ...createRecords(database, secretKey),
      clock: Date.now,
      publicUrl: settings.publicUrl ?? localUrl(settings.host, settings.port),
      maxCommandTimeoutSeconds: settings.maxCommandTimeoutSeconds,
    });
    await operator.setUp(settings.admins);
    return await work(operator);
  } finally {
    await database.close();
  }
}
