import mongoose, { type Connection, mongo } from 'mongoose';
import type { Log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { type EmbeddedSettings, joinEmbeddedServer } from './embedded/server.ts';
import { migrate } from './migrate.ts';
import { MIGRATIONS } from './migrations/index.ts';

export interface Database {
  connection: Connection;
  /** The same database without mongoose, for what has no use for a schema or no time for its casting. */
  db: mongo.Db;
  /** What makes an acknowledged write survive a crash here. It is the connection's default. */
  durable: mongo.WriteConcernSettings;
  close(): Promise<void>;
}

const DEFAULT_NAME = 'runbook';
const FIRST_CONTACT_MS = 4000;
const OVERRULED_OPTION = /^(w|j|journal|wtimeoutMS|readPreference(Tags)?|maxStalenessSeconds)=/i;
/** Unauthorized, AuthenticationFailed, and Atlas's code for both. */
const ACCESS_DENIED = new Set<unknown>([13, 18, 8000]);

/** Connects to `mongodbUri`, or else to the embedded server, and brings the stored format up to date. */
export async function openDatabase(
  settings: EmbeddedSettings & { mongodbUri?: string },
  log: Log,
): Promise<Database> {
  if (settings.mongodbUri) {
    return connect(settings.mongodbUri, log).catch((error: unknown) => {
      throw explain(error);
    });
  }
  const server = await joinEmbeddedServer(settings, log);
  try {
    const database = await connect(server.uri, log);
    return { ...database, close: () => database.close().finally(server.release) };
  } catch (error) {
    await server.release();
    throw error;
  }
}

async function connect(written: string, log: Log): Promise<Database> {
  const { uri, dbName, probe } = readUri(written);
  const durable = await durableWriteConcern(probe);
  const connection = mongoose.createConnection(uri, {
    dbName,
    writeConcern: durable,
    readPreference: 'primary',
    ignoreUndefined: true,
    autoIndex: false,
    autoCreate: false,
    // The driver already waits for a server during an outage; mongoose would give up sooner.
    bufferCommands: false,
  });
  const db = connection.getClient().db(dbName);
  try {
    await connection.asPromise();
    await migrate(db, MIGRATIONS);
  } catch (error) {
    await connection.close();
    throw error;
  }
  const reportOutage = (): void => log.warn('The database is not answering');
  connection.on('disconnected', reportOutage);
  return { connection, db, durable, close: () => connection.off('disconnected', reportOutage).close() };
}

/** The `probe` is for first contact: it gives up much sooner than the lasting connection should. */
function readUri(written: string): { uri: string; dbName: string; probe: mongo.MongoClient } {
  // `URL` can't read these, as they may list several hosts.
  const [address = '', ...query] = written.split('?');
  const options = query
    .join('?')
    .split('&')
    .filter((option) => option && !OVERRULED_OPTION.test(option));
  const uri = options.length > 0 ? `${address}?${options.join('&')}` : address;
  const malformed = new Refusal('invalid', msg('store.malformedUri'));
  // The driver would take the rest of such a password for a host, look it up and quote it.
  if (address.indexOf('@') !== address.lastIndexOf('@')) throw malformed;
  try {
    const probe = new mongo.MongoClient(uri, { serverSelectionTimeoutMS: FIRST_CONTACT_MS });
    return { uri, probe, dbName: decodeURIComponent(address.split('/')[3] || DEFAULT_NAME) };
  } catch {
    // The parser's own words may quote a piece of the password.
    throw malformed;
  }
}

async function durableWriteConcern(probe: mongo.MongoClient): Promise<mongo.WriteConcernSettings> {
  try {
    const { setName, msg: role } = await probe.db('admin').command({ hello: 1 });
    const isStandalone = setName === undefined && role !== 'isdbgrid';
    // A standalone acknowledges `majority` before its journal is on disk.
    return { w: isStandalone ? 1 : 'majority', journal: true };
  } finally {
    await probe.close();
  }
}

function explain(error: unknown): unknown {
  if (error instanceof mongo.MongoServerError && ACCESS_DENIED.has(error.code)) {
    return new Refusal('forbidden', msg('store.accessDenied'));
  }
  const isUnreachable =
    error instanceof mongo.MongoServerSelectionError ||
    error instanceof mongo.MongoNetworkError ||
    (error instanceof Error && 'syscall' in error);
  return isUnreachable ? new Refusal('invalid', msg('store.unreachable', { cause: error.message })) : error;
}
