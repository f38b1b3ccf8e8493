import type { Messages } from '../../core/console-messages.ts';

/** How soon a page learns of what another process has written. */
const LOOK_EVERY_MS = 500;
/** Well within what proxies allow a silent request. */
const LONGEST_WAIT_MS = 25_000;

export interface Watch {
  /** Resolves once the position is another, the signal fires, or the wait has been long enough. */
  until(position: number, signal: AbortSignal): Promise<void>;
  /** Looks at once, as this process has just written something. */
  nudge(): void;
  /** Ends every wait, so that none holds up the server's stop. */
  close(): void;
}

/** One query serves every page that is waiting, and none is made while no page is. */
export function createWatch(messages: Pick<Messages, 'position'>): Watch {
  const waiting = new Map<() => void, number>();
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  async function look(): Promise<void> {
    clearTimeout(timer);
    const asking = [...waiting];
    if (asking.length === 0) return;
    // A failure wakes everyone, so that each request meets it, and reports it, by itself.
    const position = await messages.position().catch(() => undefined);
    for (const [wake, seen] of asking) if (seen !== position) wake();
    clearTimeout(timer);
    if (waiting.size > 0) timer = setTimeout(look, LOOK_EVERY_MS).unref();
  }

  return {
    until: (position, signal) =>
      new Promise((resolve) => {
        if (isClosed || signal.aborted) return resolve();
        const wake = (): void => {
          waiting.delete(wake);
          clearTimeout(patience);
          signal.removeEventListener('abort', wake);
          resolve();
        };
        const patience = setTimeout(wake, LONGEST_WAIT_MS);
        signal.addEventListener('abort', wake);
        waiting.set(wake, position);
        void look();
      }),
    nudge: () => void look(),
    close() {
      isClosed = true;
      for (const wake of waiting.keys()) wake();
    },
  };
}
