import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const VERSION = '5.1.22';

/** moto on a free loopback port. The first call installs it from conda-forge into the user's cache. */
export async function startMoto(): Promise<{ url: string; stop(): Promise<void> }> {
  const program = join(await install(), 'bin', 'moto_server');
  const server = spawn(program, ['-H', '127.0.0.1', '-p', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => {
      log += chunk;
      const address = /Running on (http:\/\/127\.0\.0\.1:\d+)\D/.exec(log)?.[1];
      if (address) resolve(address);
    });
    exited.then(() => reject(new Error(`moto did not start:\n${log}`)), reject);
  });
  return {
    url,
    async stop() {
      server.kill();
      await exited;
    },
  };
}

async function install(): Promise<string> {
  const prefix = join(
    process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
    'runbook-bot',
    `moto-${VERSION}`,
  );
  const finished = join(prefix, 'finished');
  if (existsSync(finished)) return prefix;
  await rm(prefix, { recursive: true, force: true });
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  await promisify(execFile)('micromamba', ['create', ...options, `moto=${VERSION}`, 'flask', 'flask-cors']);
  await writeFile(finished, '');
  return prefix;
}
