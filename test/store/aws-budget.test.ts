import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach, expect, test } from 'vitest';
import type { AwsBudget } from '../../src/actions/aws/budget.ts';
import { createAwsBudget } from '../../src/store/aws-budget.ts';
import { openTestDatabase, testDatabaseUri } from '../support/database.ts';

const uri = testDatabaseUri();
const databases = [await openTestDatabase(uri), await openTestDatabase(uri)];
const budgets: AwsBudget[] = databases.map((database) => createAwsBudget(database, () => now));
let now = Date.UTC(2027, 0, 1);
let account: string;

beforeEach(() => {
  account = randomUUID();
});
afterAll(() => Promise.all(databases.map((database) => database.close())));

/** How many are granted of so many calls at once, spread over two processes. */
async function granted(calls: number, leave = 0) {
  const waits = await Promise.all(
    Array.from({ length: calls }, (_, i) => budgets[i % 2].take(account, leave)),
  );
  return waits.filter((wait) => wait === 0).length;
}

test('processes share one burst of 30 for each account', async () => {
  expect(await granted(50)).toBe(30);
  expect(await budgets[0].take('another', 0)).toBe(0);
});

test('a call comes back every two seconds, exactly when the refusal said', async () => {
  await granted(40);
  now += 1999;
  expect(await budgets[0].take(account, 0)).toBe(1);
  now += 1;
  expect(await granted(2)).toBe(1);
});

test('an idle account saves up no more than the burst', async () => {
  await granted(1);
  now += 3_600_000;
  expect(await granted(31)).toBe(30);
});

test('polls leave the last calls to other steps', async () => {
  expect(await granted(30, 10)).toBe(20);
  expect(await granted(30)).toBe(10);
  expect(await budgets[0].take(account, 10)).toBe(22_000);
});

test('a clock that ran ahead does not close the account for long', async () => {
  await granted(1);
  now -= 3_600_000;
  now += await budgets[0].take(account, 0);
  expect(await granted(2)).toBe(1);
});
