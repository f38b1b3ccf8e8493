import { setImmediate as endOfTurn } from 'node:timers/promises';

const BATCHES_IN_FLIGHT = 2;
const LARGEST_BATCH = 500;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Group commit: the calls made in one turn of the event loop, or while earlier batches are under way,
 * share one round trip and one sync of the disk. There is no timer, so a lone call never waits.
 */
export function batched<Item, Result>(
  flush: (items: Item[]) => Promise<readonly Result[]>,
): (item: Item) => Promise<Result> {
  const queue: Waiting<Item, Result>[] = [];
  let batches = 0;

  async function drain(): Promise<void> {
    const batch = queue.splice(0, LARGEST_BATCH);
    try {
      const results = batch.length > 0 ? await flush(batch.map(({ item }) => item)) : [];
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    if (queue.length > 0) setImmediate(drain);
    else batches -= 1;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (queue.push({ item, resolve, reject }) > 1 || batches >= BATCHES_IN_FLIGHT) return;
      batches += 1;
      setImmediate(drain);
    });
}

/**
 * The same question, asked several times in one turn of the event loop, is read once. It is no cache: each
 * answer is read after it was asked for, so a right that was taken away before then is gone.
 */
export function shared<Question extends unknown[], Answer>(
  read: (...question: Question) => Promise<Answer>,
): (...question: Question) => Promise<Answer> {
  const unread = new Map<string, Promise<Answer>>();
  return (...question) => {
    const key = JSON.stringify(question);
    const answer =
      unread.get(key) ??
      endOfTurn().then(() => {
        unread.delete(key);
        return read(...question);
      });
    unread.set(key, answer);
    return answer;
  };
}
