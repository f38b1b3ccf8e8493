import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, realpath, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf } from '../../core/digest.ts';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';

export interface Folders {
  data: string;
  sockets: string;
}

/** A socket's whole path must fit in 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_FOLDER_BYTES = 80;
const DATA = 'mongodb';

/** The server has no passwords: these folders, closed to other users, are what protects it. */
export async function prepareFolders(dataDir: string): Promise<Folders> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const root = await realpath(dataDir);
    return {
      data: await makePrivate(join(root, DATA)),
      sockets: await shortWayTo(await makePrivate(join(root, 'sockets'))),
    };
  } catch (error) {
    throw error instanceof Refusal ? error : unusableDataDir(error);
  }
}

export function holdsData(dataDir: string): boolean {
  return existsSync(join(dataDir, DATA));
}

export function unusableDataDir(error: unknown): Refusal {
  const cause = error instanceof Error ? error.message : String(error);
  return new Refusal('invalid', msg('store.unusableDataDir', { cause }));
}

/** Only a link is in /tmp, so it can be made again where /tmp has been cleaned, or is a service's own. */
async function shortWayTo(sockets: string): Promise<string> {
  if (Buffer.byteLength(sockets) <= MAX_SOCKET_FOLDER_BYTES) return sockets;
  // Not TMPDIR, which may be too long itself.
  const folder = `/tmp/runbook-${digestOf(sockets).slice(0, 24)}`;
  const link = join(await makePrivate(folder), 'sockets');
  await symlink(sockets, link).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
  return link;
}

async function makePrivate(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  const { uid } = await lstat(path);
  if (uid !== process.getuid?.()) throw new Refusal('forbidden', msg('store.foreignFolder', { path }));
  await chmod(path, 0o700);
  return path;
}
