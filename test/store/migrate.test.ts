import { mongo } from 'mongoose';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/store/migrate.ts';
import { testDatabaseUri } from '../support/database.ts';

function setUp() {
  const client = new mongo.MongoClient(testDatabaseUri());
  onTestFinished(() => client.close());
  const ran: number[] = [];
  const step = (version: number) => ({ version, up: async () => void ran.push(version) });
  return { db: client.db(), ran, step };
}

test('migrations run in order, and only those that are new', async () => {
  const { db, ran, step } = setUp();
  await migrate(db, [step(1), step(2)]);
  await migrate(db, [step(1), step(2), step(3)]);
  expect(ran).toEqual([1, 2, 3]);
});

test('a migration that broke off is run again by the next start', async () => {
  const { db, ran, step } = setUp();
  const dying = { version: 2, up: () => Promise.reject(new Error('died')) };
  await expect(migrate(db, [step(1), dying, step(3)])).rejects.toThrow('died');
  await migrate(db, [step(1), step(2), step(3)]);
  expect(ran).toEqual([1, 2, 3]);
});

test('processes that start together all succeed', async () => {
  const { db, step } = setUp();
  const index = { version: 1, up: async () => void (await db.collection('notes').createIndex({ n: 1 })) };
  await Promise.all(Array.from({ length: 8 }, () => migrate(db, [index, step(2)])));
  expect(await db.collection('format').find().toArray()).toEqual([{ _id: 'format', version: 2 }]);
});

test('a slow process neither lowers the version nor repeats what a faster one finished', async () => {
  const { db, ran, step } = setUp();
  const overtaken = { version: 1, up: () => migrate(db, [step(1), step(2)]) };
  await migrate(db, [overtaken, step(2)]);
  expect(ran).toEqual([1, 2]);
});
