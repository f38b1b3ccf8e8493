import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunJson } from '../../api/wire.ts';
import { digestOf } from '../../core/digest.ts';
import { msg } from '../../text/message.ts';
import { connect, patiently } from '../client.ts';
import { EXIT, type ExitCode, Failure } from '../exit.ts';
import { onInterrupt } from '../interruption.ts';
import { narrator, printAside, printJson, say } from '../output.ts';
import { progressOf } from './progress.ts';
import { type RequestOptions, requestOf } from './request.ts';

interface RunOptions extends RequestOptions {
  throughPauses?: boolean;
}

const FIRST_LOOK_MS = 50;
const SLOWEST_LOOK_MS = 1000;

export async function run(typed: string, assignments: string[], options: RunOptions): Promise<ExitCode> {
  const { project, slug, body } = requestOf(typed, assignments, options);
  const client = await connect({ project });
  const key = options.key ?? randomUUID();
  // A header takes ASCII alone, and a key may be any text.
  const headers = { 'idempotency-key': digestOf(key) };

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
  async function ask(call: () => Promise<RunJson>): Promise<RunJson> {
    try {
      latest = await patiently(call, () => printAside(say(msg('cli.outage'))));
      return latest;
    } catch (error) {
      if (latest || (error instanceof Failure && error.exitCode === EXIT.noAnswer)) printAside(leaving());
      throw error;
    }
  }

  const stopListening = onInterrupt(leave);
  try {
    const started = await ask(() =>
      client.call(['runbooks', slug, 'runs'], { method: 'POST', body, headers }),
    );
    return await follow(started, () => ask(() => client.call(['runs', started.id])), options);
  } finally {
    stopListening();
  }
}

async function follow(
  started: RunJson,
  look: () => Promise<RunJson>,
  options: RunOptions,
): Promise<ExitCode> {
  const tell = narrator(options);
  const { number, runbook, mode, url } = started;
  tell(`#${number} ${runbook} · ${say(msg(`views.mode_${mode}`))} · ${url}`);
  const told = new Set<string>();
  let latest = started;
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
    latest = await look();
  }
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
