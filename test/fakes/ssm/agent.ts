import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';

export interface Execution {
  done: Promise<{ code: number; stdout: string; stderr: string }>;
  kill(): void;
}

/** What the programs of a Windows machine are called here. */
const WINDOWS_NAMES = { powershell: 'pwsh', python: 'python3' };
/** Or it would call home. */
const QUIET_POWERSHELL = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };

/** Runs a document's lines on this machine as the SSM Agent would: from a file, in a process group of their own. */
export function execute(lines: string[], isWindows: boolean, env: Record<string, string>): Execution {
  let isKilled = false;
  let pid: number | undefined;

  async function run() {
    const folder = await mkdtemp(join(tmpdir(), 'fake-ssm-'));
    try {
      const file = join(folder, isWindows ? '_script.ps1' : '_script.sh');
      await writeFile(file, `${lines.join('\n')}\n`, { mode: 0o700 });
      for (const [name, program] of isWindows ? Object.entries(WINDOWS_NAMES) : []) {
        await writeFile(join(folder, name), `#!/bin/sh\nexec ${program} "$@"\n`, { mode: 0o700 });
      }
      if (isKilled) return { code: 137, stdout: '', stderr: '' };
      const PATH = [folder, env.PATH ?? process.env.PATH].join(delimiter);
      const child = spawn('/bin/sh', isWindows ? ['-c', `exec pwsh -NoProfile -File '${file}'`] : [file], {
        cwd: folder,
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe'],
        env: { ...process.env, ...QUIET_POWERSHELL, LANG: 'C.UTF-8', TMPDIR: folder, ...env, PATH },
      });
      pid = child.pid;
      const [stdout, stderr, [exit]] = await Promise.all([
        buffer(child.stdout),
        buffer(child.stderr),
        once(child, 'close'),
      ]);
      pid = undefined;
      const code = exit ?? 137;
      const remark = Buffer.from(code === 0 ? '' : `failed to run commands: exit status ${code}`);
      return {
        code,
        stdout: cut(stdout, 24_000, '--output truncated--'),
        stderr: cut(Buffer.concat([stderr, remark]), 8000, '--error truncated--'),
      };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  return {
    done: run(),
    kill() {
      isKilled = true;
      try {
        if (pid) process.kill(-pid, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
    },
  };
}

/** The agent counts bytes, and keeps the start. */
function cut(bytes: Buffer, limit: number, mark: string): string {
  return bytes.length <= limit ? bytes.toString() : bytes.toString('utf8', 0, limit - mark.length) + mark;
}
