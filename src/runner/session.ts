import type { Entry } from '../engine/changes.ts';
import type { RunReader, StoredRun } from '../store/run-reader.ts';

/** A request that this process is sending. */
export interface SentTask {
  ticket: number;
  abort: AbortController;
  answered: boolean;
}

/** What a process holds of a run while it works on it. A run that waits has no session anywhere. */
export interface Session extends StoredRun {
  /** The entries that we appended and have not yet settled. */
  unsettled: Entry[];
  task?: SentTask;
  /** Whether it takes up one of the process's places for a request. */
  hasSlot: boolean;
  /** The latest settling, begun or queued. */
  settled: Promise<void>;
  settleQueued: boolean;
  /** When its marker for the sweep was last written, as far as we know. */
  markedAt: number;
}

export interface Sessions {
  /** Runs `work` once all earlier work on that run is done. Undefined if there is no such run. */
  inTurn<Result>(
    id: string,
    work: (session: Session, isFresh: boolean) => Promise<Result>,
    known?: StoredRun,
  ): Promise<Result | undefined>;
  /** Keeps a session open until the promise settles. */
  keepOpen(session: Session, until: Promise<unknown>): void;
  all(): Session[];
  idle(): Promise<void>;
}

interface Holder {
  session?: Session;
  queue: Promise<unknown>;
  pending: Set<Promise<unknown>>;
}

export function createSessions(reader: RunReader): Sessions {
  const holders = new Map<string, Holder>();

  function hold(id: string, holder: Holder, until: Promise<unknown>): void {
    const release = (): void => {
      holder.pending.delete(held);
      if (holder.pending.size > 0) return;
      holders.delete(id);
      if (holder.session) reader.remember(holder.session.run);
    };
    const held = until.then(release, release);
    holder.pending.add(held);
  }

  return {
    inTurn(id, work, known) {
      const holder = holders.get(id) ?? { queue: Promise.resolve(), pending: new Set() };
      holders.set(id, holder);
      const result = holder.queue.then(async () => {
        if (holder.session) return work(holder.session, false);
        const stored = known ?? (await reader.read(id));
        if (!stored) return undefined;
        holder.session = {
          ...stored,
          unsettled: [],
          hasSlot: false,
          settled: Promise.resolve(),
          settleQueued: false,
          markedAt: stored.run.header.startedAt,
        };
        return work(holder.session, true);
      });
      holder.queue = result.catch(() => undefined);
      hold(id, holder, result);
      return result;
    },

    keepOpen({ run }, until) {
      const holder = holders.get(run.header.id);
      if (holder) hold(run.header.id, holder, until);
    },

    all: () => [...holders.values()].flatMap(({ session }) => session ?? []),

    async idle() {
      while (holders.size > 0)
        await Promise.all([...holders.values()].flatMap(({ pending }) => [...pending]));
    },
  };
}
