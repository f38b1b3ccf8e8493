/**
 * Any number of processes share one mongod, and the last to leave stops it. They show themselves by
 * the names on their connections, so one that is killed leaves nothing stale behind. A process that
 * comes says `using` and then looks for `leaving`; one that goes says `leaving` and then looks for
 * `using`. However the two interleave, at least one sees the other.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { mongo } from 'mongoose';
import type { Log } from '../../core/log.ts';
import type { Locale } from '../../text/translate.ts';
import { type Folders, prepareFolders } from './folders.ts';
import { answers, dataInUse, ensureRunning, PATIENCE_MS, POLL_MS, socketPath, stop } from './mongod.ts';

export interface EmbeddedSettings {
  dataDir: string;
  locale?: Locale;
}

interface EmbeddedServer {
  /** Names no database. */
  uri: string;
  release(): Promise<void>;
}

type Role = 'using' | 'leaving';

/** Starts the mongod of a data folder, or joins the one that is running. */
export async function joinEmbeddedServer(
  { dataDir, locale = 'en' }: EmbeddedSettings,
  log: Log,
): Promise<EmbeddedServer> {
  const folders = await prepareFolders(dataDir);
  const id = randomUUID();
  const presence = await join(folders, id, locale);

  let restart: Promise<void> | undefined;
  presence.on('serverHeartbeatFailed', () => {
    restart ??= prepareFolders(dataDir)
      .then(() => ensureRunning(folders, locale))
      .then(() => log.warn('The embedded database stopped answering and is back'))
      .catch((err: unknown) => log.error({ err }, 'The embedded database could not be restarted'))
      .finally(() => (restart = undefined));
  });

  async function release(): Promise<void> {
    presence.removeAllListeners('serverHeartbeatFailed');
    await restart;
    await leave(folders, id, presence);
  }
  let released: Promise<void> | undefined;
  return { uri: uriOf(folders), release: () => (released ??= release()) };
}

async function join(folders: Folders, id: string, locale: Locale): Promise<mongo.MongoClient> {
  let deadline: number | undefined;
  for (;;) {
    await ensureRunning(folders, locale);
    deadline ??= Date.now() + PATIENCE_MS;
    const presence = announce(folders, 'using', id);
    const present = await whoIsPresent(presence).catch(unlessServerIsGoing);
    if (present?.leaving.length === 0) return presence;
    await presence.close();
    if (Date.now() > deadline) throw dataInUse(folders);
    await delay(POLL_MS);
  }
}

async function leave(folders: Folders, id: string, presence: mongo.MongoClient): Promise<void> {
  const farewell = announce(folders, 'leaving', id);
  try {
    await presence.close();
    if (!(await answers(socketPath(folders)))) return;
    const present = await whoIsPresent(farewell).catch(unlessServerIsGoing);
    if (!present?.using.every((user) => present.leaving.includes(user))) return;
    await stop(folders, async () => {
      await farewell.db('admin').command({ shutdown: 1 }).catch(unlessServerIsGoing);
    });
  } finally {
    await farewell.close();
  }
}

function announce(folders: Folders, role: Role, id: string): mongo.MongoClient {
  return new mongo.MongoClient(uriOf(folders), {
    appName: `${role} ${id}`,
    serverSelectionTimeoutMS: 3000,
    heartbeatFrequencyMS: 1000,
    // mongod is slow to notice that a streaming monitor has hung up.
    serverMonitoringMode: 'poll',
  });
}

async function whoIsPresent(client: mongo.MongoClient): Promise<Record<Role, string[]>> {
  const connections = await client
    .db('admin')
    .aggregate<{ names: string[] }>([
      { $currentOp: { allUsers: true, idleConnections: true } },
      { $group: { _id: null, names: { $addToSet: '$appName' } } },
    ])
    .next();
  const idsOf = (role: Role): string[] =>
    (connections?.names ?? []).filter((name) => name.startsWith(role)).map((name) => name.slice(role.length));
  return { using: idsOf('using'), leaving: idsOf('leaving') };
}

/** A server that is shutting down fails commands in many ways, all of them the driver's errors. */
function unlessServerIsGoing(error: unknown): undefined {
  if (!(error instanceof mongo.MongoError)) throw error;
  return undefined;
}

function uriOf(folders: Folders): string {
  return `mongodb://${encodeURIComponent(socketPath(folders))}`;
}
