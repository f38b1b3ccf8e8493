import { setImmediate as endOfTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { shared } from '../../src/store/batch.ts';

test('questions of one turn share a read only if they are the same', async () => {
  const read = vi.fn(async (project: string, email: string) => `${project}|${email}`);
  const ask = shared(read);
  expect(await Promise.all([ask('a', 'b,c'), ask('a', 'b,c'), ask('a,b', 'c')])).toEqual([
    'a|b,c',
    'a|b,c',
    'a,b|c',
  ]);
  expect(read).toHaveBeenCalledTimes(2);
});

test('a question is never answered by a read that began before it was asked', async () => {
  let role = 'admin';
  const ask = shared(() => endOfTurn(role));
  const early = ask();
  await endOfTurn();
  role = 'viewer';
  expect(await Promise.all([early, ask()])).toEqual(['admin', 'viewer']);
});
