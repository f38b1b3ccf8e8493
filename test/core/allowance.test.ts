import { expect, test } from 'vitest';
import { createAllowance, MOST_KEYS } from '../../src/core/allowance.ts';

test('it admits a burst, then its rate, and saves up no more than a burst', () => {
  let now = Date.UTC(2030, 0);
  const allowance = createAllowance({ perSecond: 1000, burst: 2000 }, () => now);
  const admitted = () =>
    Array.from({ length: 3000 }, () => allowance.take('a')).filter((wait) => !wait).length;
  expect([admitted(), allowance.wait('a'), allowance.wait('b')]).toEqual([2000, 1, 0]);
  now += 1000;
  expect(admitted()).toBe(1000);
  now += 3_600_000;
  expect(admitted()).toBe(2000);
});

test('it remembers only so many keys', () => {
  const allowance = createAllowance({ perSecond: 1, burst: 1 }, () => 0);
  for (let key = 0; key <= MOST_KEYS; key++) allowance.spend(String(key));
  expect([allowance.wait('0'), allowance.wait('1')]).toEqual([0, 1]);
});
