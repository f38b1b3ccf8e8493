import type { Log } from '../core/log.ts';

/** In each lane, one pass over stored work at a time. However often it is asked meanwhile, one more follows. */
export interface Lanes {
  /** Resolves after a pass that began after the call. Never rejects: the work stays stored for the next sweep. */
  run(lane: string, pass: () => Promise<unknown>): Promise<void>;
  closing: AbortSignal;
  /** Waits for the passes under way, and begins no more. */
  close(): Promise<void>;
}

export function createLanes(log: Log): Lanes {
  const last = new Map<string, Promise<void>>();
  const waiting = new Map<string, Promise<void>>();
  const controller = new AbortController();

  function enqueue(lane: string, pass: () => Promise<unknown>): Promise<void> {
    const turn = Promise.resolve(last.get(lane)).then(async () => {
      waiting.delete(lane);
      try {
        if (!controller.signal.aborted) await pass();
      } catch (err) {
        log.error({ err, lane }, 'The work of triggers failed, and will be tried again');
      }
      if (last.get(lane) === turn) last.delete(lane);
    });
    last.set(lane, turn);
    waiting.set(lane, turn);
    return turn;
  }

  return {
    run: (lane, pass) => waiting.get(lane) ?? enqueue(lane, pass),
    closing: controller.signal,
    async close() {
      controller.abort();
      await Promise.all(last.values());
    },
  };
}
