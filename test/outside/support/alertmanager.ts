import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const PACKAGE = 'prometheus-alertmanager';
const PROGRAM = `usr/bin/${PACKAGE}`;
const run = promisify(execFile);

/** Alertmanager on a free loopback port, without clustering. The first call unpacks Debian's into the user's cache. */
export async function startAlertmanager(config: object): Promise<{ url: string; stop(): Promise<void> }> {
  const root = await install();
  const folder = await mkdtemp(join(tmpdir(), 'alertmanager-'));
  await writeFile(join(folder, 'config.json'), JSON.stringify(config));
  const flags = [
    `--config.file=${folder}/config.json`,
    `--storage.path=${folder}`,
    '--web.listen-address=127.0.0.1:0',
    '--cluster.listen-address=',
  ];
  const server = spawn(join(root, PROGRAM), flags, {
    cwd: root,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  let log = '';
  const listening = new Promise<string>((resolve) => {
    server.stderr.on('data', (chunk) => {
      log += chunk;
      const port = /address=127\.0\.0\.1:([1-9]\d*)\s/.exec(log)?.[1];
      if (port) resolve(port);
    });
  });
  const port = await Promise.race([listening, exited.then(() => undefined)]);
  if (!port) throw new Error(`Alertmanager did not start:\n${log}`);
  return {
    url: `http://127.0.0.1:${port}`,
    async stop() {
      server.kill();
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}

/** Installing the package would take root, and would start a service on every address. */
async function install(): Promise<string> {
  const cwd = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'runbook-bot', PACKAGE);
  if (existsSync(join(cwd, 'finished'))) return cwd;
  await rm(cwd, { recursive: true, force: true });
  await mkdir(cwd, { recursive: true });
  await run('apt-get', ['download', PACKAGE], { cwd });
  await run('dpkg-deb', ['--extract', ...(await readdir(cwd)), '.'], { cwd });
  // Debian's build has no flag for where its templates are, so this copy gets a relative path of the same length.
  const program = await readFile(join(cwd, PROGRAM), 'latin1');
  await writeFile(
    join(cwd, PROGRAM),
    program.replaceAll('/usr/share/prometheus/', 'usr//share/prometheus/'),
    'latin1',
  );
  await writeFile(join(cwd, 'finished'), '');
  return cwd;
}
