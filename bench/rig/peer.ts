import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createClient } from './client.ts';
import { findProgram, freePort, startProgram } from './program.ts';
import { type Rig, ROOT } from './rig.ts';
import type { Target } from './target.ts';

const PEER = join(ROOT, 'bench/peer');
const SDK = join(PEER, 'node_modules/@dbos-inc/dbos-sdk/package.json');
const DEBIAN = '/usr/lib/postgresql';

/** DBOS and its PostgreSQL, each in processes of its own. */
export async function startPeer(rig: Rig, target: Target) {
  if (!existsSync(SDK)) execFileSync('npm', ['ci', '--silent'], { cwd: PEER, stdio: 'inherit' });
  rig.versions.DBOS = JSON.parse(readFileSync(SDK, 'utf8')).version;
  const postgres = await startPostgres(rig);
  const port = await freePort();
  const program = startProgram(rig, [process.execPath, join(PEER, 'server.js')], {
    cwd: rig.folder(),
    env: { DATABASE_URL: postgres.url, TARGET: target.origin, PORT: String(port) },
  });
  const api = createClient(rig, `http://127.0.0.1:${port}`);
  await program.ready(() => api.get('any/PENDING'));
  return { api, cpuMs: () => program.cpuMs() + postgres.cpuMs() };
}

/** With default settings, so every commit is synced; on TCP, like the bot's database. */
async function startPostgres(rig: Rig) {
  const bin = postgresFolder();
  const [cwd, port] = [rig.folder(), String(await freePort())];
  // PostgreSQL refuses to run as root.
  const user = process.getuid!() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const place = { cwd, ...user, stdio: 'ignore' } as const;

  execFileSync(
    join(bin, 'initdb'),
    ['-D', 'data', '-U', 'peer', '-A', 'trust', '--locale=C', '-E', 'UTF8'],
    place,
  );
  const address = ['-h', '127.0.0.1', '-p', port];
  const program = startProgram(rig, [join(bin, 'postgres'), '-D', 'data', '-k', '', ...address], place);
  await program.ready(async () => execFileSync(join(bin, 'pg_isready'), address));
  rig.versions.PostgreSQL = readFileSync(join(cwd, 'data/PG_VERSION'), 'utf8').trim();
  return { url: `postgresql://peer@127.0.0.1:${port}/peer`, cpuMs: program.cpuMs };
}

function postgresFolder(): string {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
  return dirname(findProgram(['postgres'], debian));
}

const idOfNobody = (which: string) => Number(execFileSync('id', [which, 'nobody']));
