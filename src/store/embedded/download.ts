import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { DryMongoBinary } from 'mongodb-memory-server-core';
import { MongoBinaryDownload } from 'mongodb-memory-server-core/lib/util/MongoBinaryDownload.js';

/** The library prints its progress to stdout, where a script expects a token alone. */
class QuietDownload extends MongoBinaryDownload {
  override printDownloadProgress({ length }: { length: number }): void {
    this.dlProgress.current += length;
  }
}

/** MongoDB's own build for this system, as `bin/mongod` under `prefix`. */
export async function downloadMongod(version: string, prefix: string): Promise<void> {
  const downloadDir = join(prefix, 'bin');
  await mkdir(downloadDir, { recursive: true });
  const download = new QuietDownload(await DryMongoBinary.generateOptions({ version, downloadDir }));
  await symlink(await download.getMongodPath(), join(downloadDir, 'mongod'));
}
