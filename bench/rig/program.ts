import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { until } from '../measure.ts';
import type { Rig } from './rig.ts';

const MS_PER_TICK = 10;
const STOP_MS = 10_000;

/** A server in a process of its own. Its CPU time and memory are read from Linux's /proc. */
export function startProgram(rig: Rig, [command, ...args]: string[], options: SpawnOptions = {}) {
  const child = spawn(command!, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options });
  const ended = once(child, 'exit');
  async function stop() {
    const cutOff = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
    child.kill('SIGINT');
    await ended.finally(() => clearTimeout(cutOff));
  }
  rig.defer(stop);

  return {
    stop,
    /** Waits until `probe` succeeds. */
    ready: (probe: () => Promise<unknown>) =>
      until(
        `${command} to start`,
        () => {
          if (child.exitCode !== null) throw new Error(`${command} ended with code ${child.exitCode}.`);
          return probe().then(
            () => true,
            () => false,
          );
        },
        { everyMs: 20 },
      ),
    cpuMs: () => cpuMsOf(String(child.pid)),
    residentMegabytes: () => (Number(/VmRSS:\s+(\d+)/.exec(proc(`${child.pid}/status`))![1]) * 1024) / 1e6,
  };
}

export function findProgram(names: string[], otherFolders: string[] = []): string {
  const folders = [...process.env.PATH!.split(delimiter), ...otherFolders];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`This scenario needs ${names.join(' or ')} on PATH.`);
  return realpathSync(found);
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

const proc = (path: string) => readFileSync(`/proc/${path}`, 'utf8');

/** With its children's, living and ended, as PostgreSQL has one for each connection. */
function cpuMsOf(pid: string): number {
  const ticks = proc(`${pid}/stat`).split(') ')[1]!.split(' ').slice(11, 15);
  const children = proc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return [...ticks.map((each) => Number(each) * MS_PER_TICK), ...children.map(cpuMsOf)].reduce(
    (a, b) => a + b,
  );
}
