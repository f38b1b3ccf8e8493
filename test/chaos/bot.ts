import { type ChildProcess, fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import type { Overrides } from '../../src/app.ts';
import type { CrashPoint } from '../../src/runner/crash-points.ts';

export interface BotOptions extends Pick<Overrides, 'timing' | 'deliveryTiming'> {
  env: Record<string, string>;
  teamsUrl: string;
  withoutFencing?: boolean;
}

export type Signal = 'SIGKILL' | 'SIGSTOP' | 'SIGTERM';
export type Order =
  { arm: { point: CrashPoint; signal: Signal; patienceMs: number } } | { tokenFor: string } | { ping: true };

export type Bot = ReturnType<typeof createBot>;

const LOG_KEPT = 4000;
/** A process refuses to start while the database has no primary, so it is started again, as by a supervisor. */
const MOST_LAUNCHES = 20;

/** One place in the installation, and whichever process fills it now. */
export function createBot(options: BotOptions) {
  const said = new EventEmitter();
  const crashes: string[] = [];
  let child: ChildProcess;
  let ended: Promise<unknown> = Promise.resolve();
  let url: string | undefined;
  let isDoomed = false;
  let log = '';

  /** Undefined if the process ends first. */
  const hear = (word: string) => Promise.race([once(said, word).then(([value]) => value), ended]);
  function ask(order: Order, word: string) {
    child.send(order, () => undefined);
    return hear(word);
  }

  function launch() {
    [isDoomed, log] = [false, ''];
    child = fork(join(import.meta.dirname, 'bot-main.ts'), [JSON.stringify(options)], {
      execArgv: ['--import', 'tsx'],
      env: {},
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    child.stderr!.setEncoding('utf8').on('data', (text) => {
      log = (log + text).slice(-LOG_KEPT);
    });
    child.on('message', (message) => said.emit(...Object.entries(message)[0]!));
    ended = once(child, 'close').then(([code]) => {
      if (url && (!isDoomed || code)) crashes.push(log);
      url = undefined;
    });
    return hear('url');
  }

  // A frozen process would not notice that its parent has gone.
  const abandon = () => child?.kill('SIGKILL');
  process.once('exit', abandon);

  return {
    /** Undefined while it is down. A frozen process keeps its address, and is still called. */
    url: () => url,
    /** The last words of each process that ended by itself. */
    crashes,
    tokenFor: (email: string): Promise<string> => ask({ tokenFor: email }, 'token'),

    /** Waits for the last process to end, if there was one. */
    async start() {
      await ended;
      for (let launches = 0; !url; launches++) {
        if (launches === MOST_LAUNCHES) throw new Error(`The bot does not start.\n${log}`);
        url = await launch();
      }
    },
    async signal(signal: Signal) {
      isDoomed = signal !== 'SIGSTOP';
      child.kill(signal);
      if (isDoomed) await ended;
    },
    /** It signals itself at that point or, if no run gets there in time, wherever it is. Says whether one did. */
    async signalAt(point: CrashPoint, signal: Signal, patienceMs: number) {
      isDoomed = signal !== 'SIGSTOP';
      return (await ask({ arm: { point, signal, patienceMs } }, 'struck'))?.point === point;
    },
    async thaw() {
      // Again and again, as it may have said that it would freeze, and not yet have done so.
      const nudging = setInterval(() => child.kill('SIGCONT'), 20);
      await ask({ ping: true }, 'awake').finally(() => clearInterval(nudging));
    },
    async close() {
      isDoomed = true;
      process.off('exit', abandon);
      abandon();
      await ended;
    },
  };
}
