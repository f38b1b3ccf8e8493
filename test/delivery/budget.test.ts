import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createBudget } from '../../src/delivery/budget.ts';

const UPDATES = { key: 'chat.update', limit: 50, windowMs: 60_000 };

test('updates are spread evenly instead of coming in a burst', () => {
  const budget = createBudget([]);
  budget.take([UPDATES], 1000).end(1100);
  expect([budget.readyAt([UPDATES], true), budget.readyAt([UPDATES], false)]).toEqual([2200, 0]);
});

test('a call that was not made costs nothing', () => {
  const budget = createBudget([]);
  budget.take([UPDATES], 1000).refund();
  expect(budget.readyAt([UPDATES], true)).toBe(0);
});

test('no window holds more than the limit, whenever in its flight the service counts a call', () => {
  const call = fc.record({ takes: fc.nat(900), countedLate: fc.boolean(), paced: fc.boolean() });
  const keepsWithin = fc.property(
    fc.integer({ min: 1, max: 8 }),
    fc.array(call, { minLength: 20 }),
    (limit, calls) => {
      const [budget, rules] = [createBudget([]), [{ key: 'k', limit, windowMs: 1000 }]];
      let now = 1;
      const counted = calls.map(({ takes, countedLate, paced }) => {
        now = Math.max(now, budget.readyAt(rules, paced));
        budget.take(rules, now).end(now + takes);
        return countedLate ? now + takes : now;
      });
      for (const from of counted)
        expect(counted.filter((at) => at >= from && at <= from + 1000).length).toBeLessThanOrEqual(limit);
    },
  );
  fc.assert(keepsWithin, { seed: 3, numRuns: 100 });
});
