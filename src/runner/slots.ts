import type { Session } from './session.ts';

/** Bounds the requests in flight. A run takes its place before it records an intent, never after. */
export interface Slots {
  take(session: Session): boolean;
  give(session: Session): void;
  /** Has a run that gave way driven again when there is room, first come first served. */
  queue(id: string): void;
  isQueued(id: string): boolean;
  /** Gives out no more places, and returns the runs that were waiting for one. */
  close(): string[];
  isClosed(): boolean;
}

export function createSlots(capacity: number, drive: (id: string) => Promise<unknown>): Slots {
  const waiting = new Set<string>();
  let taken = 0;
  let waking = 0;
  let closed = false;

  function wakeWaiting(): void {
    for (const id of waiting) {
      if (taken + waking >= capacity) return;
      waiting.delete(id);
      waking += 1;
      void drive(id).finally(() => {
        waking -= 1;
        wakeWaiting();
      });
    }
  }

  return {
    take(session) {
      if (!closed && !session.hasSlot && taken < capacity) {
        taken += 1;
        session.hasSlot = true;
      }
      return session.hasSlot && !closed;
    },

    give(session) {
      if (!session.hasSlot) return;
      session.hasSlot = false;
      taken -= 1;
      wakeWaiting();
    },

    queue(id) {
      waiting.add(id);
      wakeWaiting();
    },

    isQueued: (id) => waiting.has(id),
    isClosed: () => closed,

    close() {
      closed = true;
      const ids = [...waiting];
      waiting.clear();
      return ids;
    },
  };
}
