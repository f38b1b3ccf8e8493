import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { main } from '../../src/commands/main.ts';

export type Cli = Awaited<ReturnType<typeof openCli>>;

const SETTING = /^(RUNBOOK_|SLACK_|TEAMS_|SMTP_|MONGO(DB)?_UR[IL]$|HOST$|PORT$)/;

/** The built program, run from an empty folder so that it doesn't read a developer's `.env`. */
export async function openCli() {
  const home = await mkdtemp(join(tmpdir(), 'runbook-cli-'));
  const inherited = Object.entries(process.env).filter(([name]) => !SETTING.test(name));

  function start(args: string[], env: Record<string, string> = {}, cwd = home) {
    const child = spawn(process.execPath, [resolve('dist/cli.js'), ...args], {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      return ended;
    };
    onTestFinished(async () => void (await stop()));
    return { output, ended, stop };
  }

  /** The same program in this process, many times sooner. One at a time, and paths must be absolute. */
  async function call(args: string[], env: Record<string, string> = {}) {
    const output = { stdout: '', stderr: '' };
    const spies = (['stdout', 'stderr'] as const).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => {
        output[stream] += text;
        return true;
      }),
    );
    const before = process.env;
    process.env = { ...Object.fromEntries(inherited), RUNBOOK_DATA_DIR: join(home, '.runbook'), ...env };
    try {
      await main(args, home);
      return { code: process.exitCode ?? 0, ...output };
    } finally {
      process.env = before;
      process.exitCode = undefined;
      for (const spy of spies) spy.mockRestore();
    }
  }

  return {
    start,
    call,
    run: (...command: Parameters<typeof start>) => start(...command).ended,
    /** Adds `--json`, and gives what it printed, with the exit code. Only another folder takes another process. */
    async json(args: string[], env?: Record<string, string>, cwd?: string) {
      const words = [...args, '--json'];
      const { code, stdout } = await (cwd ? start(words, env, cwd).ended : call(words, env));
      return { code, ...JSON.parse(stdout) };
    },
    /** A new folder with these files. Anything but text and bytes is written as JSON. */
    async folder(files: Record<string, unknown> = {}) {
      const folder = await mkdtemp(join(home, 'folder-'));
      for (const [name, content] of Object.entries(files)) {
        await mkdir(dirname(join(folder, name)), { recursive: true });
        const isRaw = typeof content === 'string' || content instanceof Uint8Array;
        await writeFile(join(folder, name), isRaw ? content : JSON.stringify(content));
      }
      return folder;
    },
    remove: () => rm(home, { recursive: true, force: true }),
  };
}
