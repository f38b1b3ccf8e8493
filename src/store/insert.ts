import { mongo } from 'mongoose';

const DUPLICATE_KEY = 11000;

export function isDuplicate(error: unknown): boolean {
  return error instanceof mongo.MongoServerError && error.code === DUPLICATE_KEY;
}

/** Inserts documents side by side, and says of each whether it went in or met a unique index. */
export async function insertEach<Document extends mongo.Document>(
  collection: mongo.Collection<Document>,
  documents: mongo.OptionalUnlessRequiredId<Document>[],
): Promise<boolean[]> {
  try {
    await collection.insertMany(documents, { ordered: false });
    return documents.map(() => true);
  } catch (error) {
    if (!(error instanceof mongo.MongoBulkWriteError) || error.result.getWriteConcernError()) throw error;
    const failures = [error.writeErrors].flat();
    if (failures.length === 0 || failures.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
    const lost = new Set(failures.map(({ index }) => index));
    return documents.map((_, index) => !lost.has(index));
  }
}
