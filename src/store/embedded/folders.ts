import { createHash } from 'node:crypto';
import { chmod, lstat, mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';

export interface Folders {
  data: string;
  sockets: string;
}

/** A socket's whole path must fit in 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_FOLDER_BYTES = 80;

/** The server has no passwords: these folders, closed to other users, are what protects it. */
export async function prepareFolders(dataDir: string): Promise<Folders> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    const root = await realpath(dataDir);
    return {
      data: await makePrivate(join(root, 'mongodb')),
      sockets: await makePrivate(socketFolder(root)),
    };
  } catch (error) {
    throw error instanceof Refusal ? error : unusableDataDir(error);
  }
}

export function unusableDataDir(error: unknown): Refusal {
  const cause = error instanceof Error ? error.message : String(error);
  return new Refusal('invalid', msg('store.unusableDataDir', { cause }));
}

function socketFolder(root: string): string {
  const inside = join(root, 'sockets');
  if (Buffer.byteLength(inside) <= MAX_SOCKET_FOLDER_BYTES) return inside;
  // Not TMPDIR: every process must arrive at the same place, whatever its environment.
  return `/tmp/runbook-${createHash('sha256').update(root).digest('hex').slice(0, 24)}`;
}

async function makePrivate(path: string): Promise<string> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  const { uid } = await lstat(path);
  if (uid !== process.getuid?.()) throw new Refusal('forbidden', msg('store.foreignFolder', { path }));
  await chmod(path, 0o700);
  return path;
}
