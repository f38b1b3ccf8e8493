/** Work under way, for a stop to wait for. */
export interface Pending {
  track<Result>(work: Promise<Result>): Promise<Result>;
  /** Resolves once none is left, of what is added meanwhile too. */
  drained(): Promise<void>;
}

export function createPending(): Pending {
  const open = new Set<Promise<unknown>>();
  return {
    track(work) {
      open.add(work);
      return work.finally(() => open.delete(work));
    },
    async drained() {
      while (open.size > 0) await Promise.allSettled(open);
    },
  };
}
