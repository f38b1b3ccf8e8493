import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export type Cli = Awaited<ReturnType<typeof openCli>>;

/** The built program, run from an empty folder so that it doesn't read a developer's `.env`. */
export async function openCli() {
  const home = await mkdtemp(join(tmpdir(), 'runbook-cli-'));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(RUNBOOK_|SLACK_|TEAMS_|SMTP_|MONGODB_URI$|HOST$|PORT$)/.test(name),
  );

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

  return {
    start,
    run: (...command: Parameters<typeof start>) => start(...command).ended,
    /** Adds `--json`, and gives what it printed, with the exit code. */
    async json(args: string[], env?: Record<string, string>, cwd?: string) {
      const { code, stdout } = await start([...args, '--json'], env, cwd).ended;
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
