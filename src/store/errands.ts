import { Schema } from 'mongoose';
import type { Database } from './database.ts';

/** Work that needs another system's answer, stored until it is done. */
export interface Errands<Task> {
  /** Does nothing if there is one with this id. */
  add(id: string, task: Task, now: number): Promise<void>;
  /** One that is due, which no other process gets until `retryAt`. */
  claim(now: number, retryAt: number): Promise<{ id: string; task: Task; attempt: number } | undefined>;
  postpone(id: string, dueAt: number): Promise<void>;
  remove(id: string): Promise<void>;
}

const schema = new Schema<{ _id: string; kind: string; json: string; dueAt: number; attempt: number }>(
  { _id: String, kind: String, json: String, dueAt: Number, attempt: Number },
  { collection: 'errands', versionKey: false },
);

export function createErrands<Task>({ connection }: Database, kind: string): Errands<Task> {
  const Errand = connection.model('Errand', schema);
  return {
    async add(_id, task, dueAt) {
      const $setOnInsert = { kind, json: JSON.stringify(task), dueAt, attempt: 0 };
      await Errand.updateOne({ _id }, { $setOnInsert }, { upsert: true });
    },
    async claim(now, retryAt) {
      const found = await Errand.findOneAndUpdate(
        { kind, dueAt: { $lte: now } },
        { dueAt: retryAt, $inc: { attempt: 1 } },
        { sort: 'dueAt', returnDocument: 'after' },
      ).lean();
      return found ? { id: found._id, task: JSON.parse(found.json), attempt: found.attempt } : undefined;
    },
    async postpone(_id, dueAt) {
      await Errand.updateOne({ _id }, { dueAt });
    },
    async remove(_id) {
      await Errand.deleteOne({ _id });
    },
  };
}
