import { createHash } from 'node:crypto';

export type Chance = ReturnType<typeof chanceFrom>;

/** The same seed gives the same draws. */
export function chanceFrom(seed: string) {
  let draws = 0;
  const next = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    oneIn: (times: number) => next() * times < 1,
    pick: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)]!,
  };
}
