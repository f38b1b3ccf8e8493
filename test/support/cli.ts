import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';

/** Builds the program in a folder of its own, so that tests neither share `dist` nor read a developer's `.env`. */
export async function buildCli() {
  const home = await mkdtemp(join(tmpdir(), 'runbook-cli-'));
  for (const name of ['node_modules', 'locales', 'examples', 'manifests', 'package.json'])
    await symlink(resolve(name), join(home, name));
  await promisify(execFile)('npx', ['tsc', '-p', 'tsconfig.build.json', '--outDir', join(home, 'dist')]);
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(RUNBOOK_|SLACK_|TEAMS_|SMTP_|MONGODB_URI$|HOST$|PORT$)/.test(name),
  );

  function start(args: string[], env: Record<string, string> = {}) {
    const child = spawn(process.execPath, ['dist/cli.js', ...args], {
      cwd: home,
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
    run: (args: string[], env?: Record<string, string>) => start(args, env).ended,
    remove: () => rm(home, { recursive: true, force: true }),
  };
}
