import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { CrashPoint } from '../../src/runner/crash-points.ts';
import type { Timing } from '../../src/runner/options.ts';
import type { Environment } from '../../src/settings.ts';

export type BotProcess = Awaited<ReturnType<typeof startBotProcess>>;

/** The whole product in a process of its own, with these settings and no others. The caller kills it. */
export async function startBotProcess(env: Environment, timing: Partial<Timing> = {}) {
  const child = fork(join(import.meta.dirname, 'bot-main.ts'), [JSON.stringify(timing)], {
    execArgv: ['--import', 'tsx'],
    env: { PORT: '0', ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let log = '';
  child.stderr!.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  const ended = once(child, 'exit');
  const told = (matches: (message: any) => unknown) =>
    new Promise<any>((resolve, reject) => {
      child.on('message', (message) => matches(message) && resolve(message));
      void ended.then(() => reject(new Error(`The bot has ended.\n${log}`)));
    });
  child.setMaxListeners(0);
  const { url } = await told((message) => message.url);

  return {
    url: url as string,
    log: () => log,
    /** From now on, runs of this runbook stop at that point. `reached` resolves when the first is there. */
    async holdAt(point: CrashPoint, runbook: string) {
      const hold = `${point} ${runbook}`;
      const reached = told((message) => message.reached === hold);
      child.send({ hold });
      await told((message) => message.holding === hold);
      return { reached };
    },
    /** Lets every held run go on. A frozen process does so the moment it thaws. */
    release: () => void child.send({ release: true }),
    freeze: () => void child.kill('SIGSTOP'),
    thaw: () => void child.kill('SIGCONT'),
    async kill() {
      child.kill('SIGKILL');
      await ended;
    },
    /** As on SIGTERM: it finishes what it has under way. */
    async stop() {
      child.send({ stop: true });
      await ended;
    },
  };
}
