import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import { keepEnd } from '../../text/shorten.ts';
import { type Locale, translate } from '../../text/translate.ts';

const SERIES = '8.0';
const DOWNLOADED_VERSION = `${SERIES}.23`;

/** The `mongod` on PATH; else one in the user's cache, which the first call installs. */
export async function findMongod(locale: Locale): Promise<string> {
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'runbook-bot');
  const installed = join(cache, `mongodb-${SERIES}`);
  const mongod = join(installed, 'bin', 'mongod');
  const found = onPath('mongod') ?? (existsSync(mongod) ? mongod : undefined);
  if (found) return found;

  process.stderr.write(`${translate(msg('store.installing', { cache }), locale)}\n`);
  const conda = onPath('micromamba') ?? onPath('conda');
  try {
    await installAtomically(installed, (prefix) =>
      conda ? installFromCondaForge(conda, prefix) : downloadFromMongoDb(prefix),
    );
    return mongod;
  } catch (error) {
    const cause = keepEnd(String(error).replace(/\s+/g, ' ').trim(), 300);
    throw new Refusal('invalid', msg('store.installFailed', { cause }));
  }
}

function onPath(program: string): string | undefined {
  const found = which.sync(program, { nothrow: true });
  return found ? resolve(found) : undefined;
}

/** Each attempt has its own folder, and the first to finish gets the link: half an install is never used. */
async function installAtomically(link: string, install: (prefix: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(link), { recursive: true });
  const attempt = await mkdtemp(`${link}-`);
  try {
    await install(join(attempt, 'prefix'));
    await symlink(join(basename(attempt), 'prefix'), link);
  } catch (error) {
    await rm(attempt, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
}

async function installFromCondaForge(conda: string, prefix: string): Promise<void> {
  const packages = join(dirname(prefix), 'packages');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  // conda must note the install in a home folder, which a service's user may not have.
  const home = existsSync(homedir()) ? homedir() : dirname(prefix);
  const env = { ...process.env, HOME: home, CONDA_PKGS_DIRS: packages };
  // Not --quiet, with which micromamba fails without a word.
  await promisify(execFile)(conda, ['create', '--yes', '--prefix', prefix, ...channel, `mongodb=${SERIES}`], {
    env,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  await rm(packages, { recursive: true, force: true });
}

async function downloadFromMongoDb(prefix: string): Promise<void> {
  await (await import('./download.ts')).downloadMongod(DOWNLOADED_VERSION, prefix);
}
