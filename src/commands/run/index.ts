import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunJson } from '../../api/wire.ts';
import { quoted } from '../../definition/listed.ts';
import { msg } from '../../text/message.ts';
import { connect, patiently, type ServerOptions } from '../client.ts';
import { EXIT, type ExitCode, Failure } from '../exit.ts';
import { narrator, printAside, printJson, say } from '../output.ts';
import { progressOf } from './progress.ts';

interface RunOptions extends ServerOptions {
  live?: boolean;
  test?: boolean;
  key?: string;
  throughPauses?: boolean;
}

const FIRST_LOOK_MS = 50;
const SLOWEST_LOOK_MS = 1000;

export async function run(slug: string, assignments: string[], options: RunOptions): Promise<ExitCode> {
  if (!options.live === !options.test) throw new Failure(EXIT.usage, msg('cli.liveOrTest'));
  const body = { mode: options.live ? 'live' : 'test', inputs: inputsOf(assignments) };
  const client = await connect(options);
  const tell = narrator(options);
  const key = options.key || randomUUID();
  // A header takes ASCII alone, and a key may be any text.
  const headers = { 'idempotency-key': createHash('sha256').update(key).digest('hex') };

  let latest: RunJson | undefined;
  const leaving = (): string =>
    say(
      latest
        ? msg('cli.leftGoing', { number: latest.number, url: latest.url })
        : msg('cli.mayHaveStarted', { key }),
    );
  const leave = (): never => {
    printAside(leaving());
    if (options.json) printJson({ ok: false, ...latest });
    process.exit(EXIT.interrupted);
  };
  process.once('SIGINT', leave).once('SIGTERM', leave);
  const ask = (call: () => Promise<RunJson>): Promise<RunJson> =>
    patiently(call, () => printAside(say(msg('cli.outage')))).catch((error: unknown) => {
      if (latest || (error instanceof Failure && error.exitCode === EXIT.noAnswer)) printAside(leaving());
      throw error;
    });

  latest = await ask(() => client.call(['runbooks', slug, 'runs'], { method: 'POST', body, headers }));
  const { id, number, runbook, mode, url } = latest;
  tell(`#${number} ${runbook} · ${say(msg(`views.mode_${mode}`))} · ${url}`);
  const told = new Set<string>();
  for (let pause = FIRST_LOOK_MS; ; pause = Math.min(pause * 1.5, SLOWEST_LOOK_MS)) {
    for (const [news, text] of progressOf(latest)) {
      if (!told.has(news)) tell(text);
      told.add(news);
    }
    const code = exitCodeOf(latest, options);
    if (code !== undefined) {
      tell(resultOf(latest));
      if (options.json) printJson({ ok: code === EXIT.ok, ...latest });
      return code;
    }
    await sleep(pause);
    latest = await ask(() => client.call(['runs', id]));
  }
}

function inputsOf(assignments: readonly string[]): Record<string, string> {
  const inputs = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new Failure(EXIT.usage, msg('cli.notAssignment', { written: quoted(assignment) }));
    if (inputs.has(name)) throw new Failure(EXIT.usage, msg('cli.givenTwice', { name: quoted(name) }));
    inputs.set(name, value);
  }
  return Object.fromEntries(inputs);
}

/** A pause can last a day, and a job that nobody watches should not. */
function exitCodeOf({ status, waiting, failed_cleanup }: RunJson, options: RunOptions): ExitCode | undefined {
  if (status === 'completed') return failed_cleanup.length > 0 ? EXIT.failed : EXIT.ok;
  if (status === 'failed' || status === 'cancelled') return EXIT[status];
  return waiting?.status === 'paused' && !options.throughPauses ? EXIT.paused : undefined;
}

function resultOf({ number, status, waiting, error, failed_cleanup }: RunJson): string {
  if (waiting) return say(msg('cli.leftPaused', { number }));
  return [
    `#${number} ${say(msg(`views.status_${status}`))}`,
    error?.replace(/\s+/g, ' '),
    ...failed_cleanup.map((step) => say(msg('timeline.cleanupFailed', { step }))),
  ]
    .filter(Boolean)
    .join(' · ');
}
