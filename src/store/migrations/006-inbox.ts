import type { mongo } from 'mongoose';

export async function createInboxIndexes(_db: mongo.Db): Promise<void> {}
