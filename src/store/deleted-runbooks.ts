import { type Model, Schema } from 'mongoose';
import type { Database } from './database.ts';

/** Tells retention whose versions to look at. Written first, so the runbook may still be there. */
interface DeletedRunbook {
  _id: string;
  deletedAt: number;
}

const schema = new Schema<DeletedRunbook>(
  { _id: String, deletedAt: Number },
  { collection: 'deleted_runbooks', versionKey: false },
);

export function deletedRunbookModel({ connection }: Database): Model<DeletedRunbook> {
  return connection.model('DeletedRunbook', schema);
}
