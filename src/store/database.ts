import mongoose, { type Connection, mongo } from 'mongoose';
import type { Log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { type EmbeddedSettings, useEmbeddedServer } from './embedded/server.ts';
import { migrate } from './migrate.ts';
import { MIGRATIONS } from './migrations/index.ts';

export interface Database {
  connection: Connection;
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
  const server = await useEmbeddedServer(settings, log);
  try {
    const database = await connect(server.uri, log);
    return { ...database, close: () => database.close().finally(server.release) };
  } catch (error) {
    await server.release();
    throw error;
  }
}

async function connect(written: string, log: Log): Promise<Database> {
  const { uri, dbName } = readUri(written);
  const durable = await durableWriteConcern(uri);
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
  try {
    await connection.asPromise();
    await migrate(connection.getClient().db(dbName), MIGRATIONS);
  } catch (error) {
    await connection.close();
    throw error;
  }
  const reportOutage = (): void => log.warn('The database is not answering');
  connection.on('disconnected', reportOutage);
  return { connection, durable, close: () => connection.off('disconnected', reportOutage).close() };
}

/** `URL` can't read these: they may list several hosts. */
function readUri(written: string): { uri: string; dbName: string } {
  const [address = '', ...query] = written.split('?');
  const options = query
    .join('?')
    .split('&')
    .filter((option) => option && !OVERRULED_OPTION.test(option));
  return {
    uri: options.length > 0 ? `${address}?${options.join('&')}` : address,
    dbName: decodeURIComponent(address.split('/')[3] || DEFAULT_NAME),
  };
}

/** Asks on a connection of its own, which gives up much sooner than the lasting one should. */
async function durableWriteConcern(uri: string): Promise<mongo.WriteConcernSettings> {
  const client = new mongo.MongoClient(uri, { serverSelectionTimeoutMS: FIRST_CONTACT_MS });
  try {
    const { setName, msg: role } = await client.db('admin').command({ hello: 1 });
    const isStandalone = setName === undefined && role !== 'isdbgrid';
    // A standalone acknowledges `majority` before its journal is on disk.
    return { w: isStandalone ? 1 : 'majority', journal: true };
  } finally {
    await client.close();
  }
}

function explain(error: unknown): unknown {
  // The parser's own words may quote a piece of the password.
  const isMalformed =
    error instanceof URIError ||
    error instanceof TypeError ||
    error instanceof mongo.MongoAPIError ||
    (error instanceof Error && error.name === 'MongoParseError');
  if (isMalformed) return new Refusal('invalid', msg('store.malformedUri'));
  if (error instanceof mongo.MongoServerError && ACCESS_DENIED.has(error.code)) {
    return new Refusal('forbidden', msg('store.accessDenied'));
  }
  const isUnreachable =
    error instanceof mongo.MongoServerSelectionError ||
    error instanceof mongo.MongoNetworkError ||
    (error instanceof Error && 'syscall' in error);
  return isUnreachable ? new Refusal('invalid', msg('store.unreachable', { cause: error.message })) : error;
}
