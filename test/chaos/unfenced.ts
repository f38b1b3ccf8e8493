import { mongo } from 'mongoose';

const FROZEN_MS = 500;

/** Takes both fences out of this process, from outside the product, to show that the checker notices. */
export function removeFencing() {
  // The last writer of a journal entry wins, where the first should.
  const { insertMany } = mongo.Collection.prototype;
  mongo.Collection.prototype.insertMany = function (this: mongo.Collection, documents: any[], options) {
    if (this.collectionName !== 'journal') return insertMany.call(this, documents, options);
    const overwrite = (entry: any) => ({
      replaceOne: { filter: { _id: entry._id }, replacement: entry, upsert: true },
    });
    return this.bulkWrite(documents.map(overwrite));
  } as typeof insertMany;

  // Its clock stands still while it is frozen, so it never doubts its lease.
  const now = performance.now.bind(performance);
  let [last, missed] = [now(), 0];
  performance.now = () => {
    const time = now();
    if (time - last > FROZEN_MS) missed += time - last;
    last = time;
    return time - missed;
  };
  setInterval(() => performance.now(), FROZEN_MS / 5);
}
