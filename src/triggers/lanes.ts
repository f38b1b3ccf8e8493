import type { Log } from '../core/log.ts';
import { createPending } from '../core/pending.ts';
import { within } from '../core/within.ts';

/**
 * Resolves after a pass that began after the call. Never rejects: a pass that fails or is not made gives
 * undefined, and its work stays stored for the next sweep.
 */
type Lane<Result> = (key?: string) => Promise<Result | undefined>;

export interface Lanes {
  /** For each key, one pass over stored work at a time. However often it is asked meanwhile, one more follows. */
  open<Result>(name: string, pass: (closing: AbortSignal, key: string) => Promise<Result>): Lane<Result>;
  /** Begins no more passes, and waits for those under way. Any that outlasts the grace is left to fail quietly. */
  close(graceMs: number): Promise<void>;
}

export function createLanes(log: Log): Lanes {
  const underWay = createPending();
  const controller = new AbortController();
  const closing = controller.signal;

  function open<Result>(
    name: string,
    pass: (closing: AbortSignal, key: string) => Promise<Result>,
  ): Lane<Result> {
    const last = new Map<string, Promise<unknown>>();
    const waiting = new Map<string, Promise<Result | undefined>>();

    function enqueue(key: string): Promise<Result | undefined> {
      const turn = Promise.resolve(last.get(key)).then(async () => {
        waiting.delete(key);
        try {
          return closing.aborted ? undefined : await pass(closing, key);
        } catch (err) {
          const level = closing.aborted ? 'debug' : 'error';
          log[level]({ err, lane: name, key }, 'The work of triggers failed, and will be tried again');
          return undefined;
        } finally {
          if (last.get(key) === turn) last.delete(key);
        }
      });
      last.set(key, turn);
      waiting.set(key, turn);
      return underWay.track(turn);
    }

    return (key = '') => waiting.get(key) ?? enqueue(key);
  }

  return {
    open,
    async close(graceMs) {
      controller.abort();
      await within(graceMs, underWay.drained());
    },
  };
}
