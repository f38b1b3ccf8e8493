import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { open, readdir, readFile, rename, rm, symlink } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import { findMongod } from './binary.ts';
import type { Folders } from './folders.ts';

export const POLL_MS = 25;
export const PATIENCE_MS = 60_000;
const RELAUNCH_MS = 250;

/** The one address that clients use: a link to the socket of whichever mongod is running. */
export function socketPath(folders: Folders): string {
  return join(folders.sockets, 'mongod.sock');
}

/**
 * Processes may race here: mongod's own lock on the data picks the winner. Each launch has its own
 * socket, because a mongod replaces its socket file before it finds out that it has lost.
 */
export async function ensureRunning(folders: Folders, locale: Locale): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await answers(socketPath(folders)))) {
    if (await linkRunningServer(folders)) return;
    if (Date.now() > deadline) throw dataInUse(folders);
    if ((await launch(await findMongod(locale), folders)) === 'lost') await delay(RELAUNCH_MS);
  }
}

export function dataInUse(folders: Folders): Refusal {
  return new Refusal('conflict', msg('store.dataInUse', { path: folders.data }));
}

/** Calls `shutDown` and waits until the data is at rest, which mongod shows by emptying its lock file. */
export async function stop(folders: Folders, shutDown: () => Promise<void>): Promise<void> {
  const lockHolder = (): Promise<string> => readFile(join(folders.data, 'mongod.lock'), 'utf8');
  const stopping = await lockHolder();
  await shutDown();
  const deadline = Date.now() + PATIENCE_MS;
  while (stopping && (await lockHolder()) === stopping && Date.now() < deadline) await delay(POLL_MS);
}

export async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function linkRunningServer(folders: Folders): Promise<boolean> {
  for (const name of await readdir(folders.sockets)) {
    if (!/^[0-9a-f]+\.sock$/.test(name) || !(await answers(join(folders.sockets, name)))) continue;
    const link = join(folders.sockets, `${randomName()}.link`);
    await symlink(name, link);
    await rename(link, socketPath(folders));
    return true;
  }
  return false;
}

async function launch(mongod: string, folders: Folders): Promise<'running' | 'lost'> {
  const name = randomName();
  const socket = join(folders.sockets, `${name}.sock`);
  const ownLog = join(folders.data, `${name}.log`);
  const output = await open(ownLog, 'w');
  // Detached, so that Ctrl-C reaches the bot alone and its last writes still have somewhere to go.
  const child = spawn(mongod, mongodArguments(folders.data, `./${name}.sock`), {
    cwd: folders.sockets,
    env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    detached: true,
    stdio: ['ignore', output.fd, output.fd],
  });
  let ending: string | undefined;
  child.on('error', (error) => (ending = error.message));
  child.on('exit', (code, signal) => (ending = signal ?? `exit ${code}`));
  child.unref();
  await output.close();

  while (!ending && !(await answers(socket))) await delay(POLL_MS);
  if (ending && (await readFile(ownLog, 'utf8')).includes('DBPathInUse')) {
    await Promise.all([ownLog, socket].map((path) => rm(path, { force: true })));
    return 'lost';
  }
  const log = join(folders.data, 'mongod.log');
  await rename(ownLog, log);
  if (ending) throw new Refusal('invalid', msg('store.startFailed', { mongod, ending, log }));
  return 'running';
}

function mongodArguments(data: string, socket: string): string[] {
  return [
    `--dbpath=${data}`,
    // A path in place of an address opens no TCP port; --nounixsocket drops the usual socket in /tmp.
    `--bind_ip=${socket}`,
    '--nounixsocket',
    '--wiredTigerCacheSizeGB=0.25',
    '--setParameter=diagnosticDataCollectionEnabled=false',
    '--quiet',
  ];
}

function randomName(): string {
  return randomBytes(6).toString('hex');
}
