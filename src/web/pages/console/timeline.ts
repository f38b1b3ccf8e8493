import type { ConsoleMessage } from '../../../chat/console/wire.ts';

const ECHO_MS = 60_000;

export type Known = ReadonlyMap<string, ConsoleMessage>;

export interface Thread {
  first: ConsoleMessage;
  replies: ConsoleMessage[];
}

/** A message that has not changed stays the same object, and so is not drawn again. */
export function merge(known: Known, arrived: readonly ConsoleMessage[]): Known {
  const news = arrived.filter(({ id, revision }) => revision > (known.get(id)?.revision ?? -1));
  return news.length === 0 ? known : new Map([...known, ...news.map((each) => [each.id, each] as const)]);
}

/** The channel from the message `since` on, oldest first. Older ones may be known too, from their changes. */
export function threadsOf(known: Known, since = ''): Thread[] {
  const threads = new Map<string, Thread>();
  let last: string | undefined;
  for (const message of [...known.values()].sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const { id, thread, inChannel } = message;
    if (id < since) continue;
    if (thread) threads.get(thread)?.replies.push(message);
    // A broadcast is not repeated right under itself.
    if (!inChannel || (thread && thread === last)) continue;
    threads.set(id, { first: message, replies: [] });
    last = id;
  }
  return withoutEchoes([...threads.values()]);
}

/** A private copy of what the thread beside it says is left out. It may arrive before that thread or after it. */
function withoutEchoes(threads: Thread[]): Thread[] {
  const open = threads.filter(({ first }) => !first.private);
  let passed = 0;
  return threads.filter(({ first }) => {
    if (!first.private) passed += 1;
    if (!first.private || first.said !== undefined) return true;
    return ![open[passed - 1], open[passed]].some((thread) =>
      thread?.replies.some(
        ({ summary, at }) => summary === first.summary && Math.abs(at - first.at) < ECHO_MS,
      ),
    );
  });
}
