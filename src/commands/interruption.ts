import { msg } from '../text/message.ts';
import { EXIT } from './exit.ts';
import { printAside, say } from './output.ts';

/** Ctrl-C, a supervisor's stop, and a terminal that closes. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const GRACE_MS = 10_000;

/** The listener stays for later signals: npm passes on the Ctrl-C that the terminal has sent too. */
export function onInterrupt(listener: () => void): () => void {
  for (const signal of SIGNALS) process.on(signal, listener);
  return () => {
    for (const signal of SIGNALS) process.off(signal, listener);
  };
}

/**
 * For work that should not be cut at any point: it is asked to stop, and has a moment in which to leave
 * things in order, such as to give back a lock or to stop the embedded database.
 */
export async function interruptible<Result>(work: (asked: AbortSignal) => Promise<Result>): Promise<Result> {
  const asking = new AbortController();
  let cutOff: NodeJS.Timeout | undefined;
  const stopListening = onInterrupt(() => {
    if (asking.signal.aborted) return;
    printAside(say(msg('cli.stopping')));
    asking.abort();
    cutOff = setTimeout(() => process.exit(EXIT.interrupted), GRACE_MS);
  });
  try {
    return await work(asking.signal);
  } finally {
    clearTimeout(cutOff);
    stopListening();
  }
}
