import { setTimeout as pause } from 'node:timers/promises';
import { PATIENCE_MS } from '../support/unhurried.ts';
import type { Hands, Seen } from './drivers/driver.ts';

export type Wanted = string | RegExp;

/**
 * Waits for the newest message that has all of this in its text. It looks less and less often: the bot shares
 * this process, and on a busy machine a dozen people reading at a fixed pace would starve it.
 */
export async function find(read: () => Promise<Seen[]>, wanted: Wanted[]): Promise<Seen> {
  const has = (text: string) => (part: Wanted) =>
    typeof part === 'string' ? text.includes(part) : part.test(text);
  for (const began = performance.now(); ; ) {
    const all = await read();
    const found = all.findLast(({ text }) => wanted.every(has(text)));
    if (found) return found;
    const waited = performance.now() - began;
    if (waited > PATIENCE_MS) {
      const last = all.slice(-4).map(({ text }) => text.slice(0, 1500));
      throw new Error(`No message has ${wanted.join(' and ')}. The last ones:\n${last.join('\n--\n')}`);
    }
    await pause(20 + waited / 4);
  }
}

export type Person = ReturnType<typeof personWith>;

export function personWith(hands: Hands) {
  const keyOf = ({ id, text }: Seen) => `${id} ${text}`;
  let old = new Set<string>();

  /** So that an answer to something earlier is never taken for the answer to this. */
  const afresh =
    <Args extends unknown[]>(act: (...args: Args) => Promise<unknown>) =>
    async (...args: Args) => {
      old = new Set((await hands.privately()).map(keyOf));
      await act(...args);
    };
  const news = async () => (await hands.privately()).filter((seen) => !old.has(keyOf(seen)));

  return {
    types: afresh(hands.type),
    presses: afresh(hands.press),
    picks: afresh(hands.pick),
    submits: afresh(hands.submit),
    /** What has reached them in private since they last did something. */
    news,
    reads: (...wanted: Wanted[]) => find(news, wanted),
    /** A private message of any age, as it is now. */
    has: (...wanted: Wanted[]) => find(hands.privately, wanted),
  };
}
