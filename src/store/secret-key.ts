import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { unusableDataDir } from './embedded/folders.ts';

export const MIN_SECRET_KEY_LENGTH = 32;

/** The operator's key; or, for the embedded database, one that is made once and kept beside the data. */
export async function secretKeyFor(settings: {
  secretKey?: string;
  mongodbUri?: string;
  dataDir: string;
}): Promise<string> {
  if (settings.secretKey) return settings.secretKey;
  if (settings.mongodbUri) throw new Refusal('invalid', msg('settings.secretKeyRequired'));
  const path = join(settings.dataDir, 'secret-key');
  const key = await readOrCreate(path).catch((error: unknown) => {
    throw unusableDataDir(error);
  });
  if (key.length < MIN_SECRET_KEY_LENGTH) throw new Refusal('invalid', msg('store.damagedKey', { path }));
  return key;
}

async function readOrCreate(path: string): Promise<string> {
  if (!existsSync(path)) await create(path);
  return (await readFile(path, 'utf8')).trim();
}

/** A link appears whole and replaces nothing, so processes that start together agree on one key. */
async function create(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
    await link(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    await rm(draft, { force: true });
  }
}
