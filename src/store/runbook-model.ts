import { type Model, Schema } from 'mongoose';
import type { RunbookStatus } from '../core/runbook-list.ts';
import type { Reach } from '../definition/reach.ts';
import type { RunStatus } from '../engine/run-state.ts';
import type { Database } from './database.ts';

/** Of live, top-level runs. `clean` counts the completed ones in which no step failed. */
type Tally = Record<'completed' | 'clean' | 'failed' | 'cancelled', number>;

/** What lists and rights need to know of the newest version, so that they read no definitions. */
export interface Outline {
  name: string;
  description: string;
  tags: string[];
  estimatedMinutes: number | null;
  callableOnly: boolean;
  callees: string[];
  connections: string[];
  hasAwsStep: boolean;
}

export interface RunbookRecord extends Outline {
  _id: string;
  project: string;
  slug: string;
  status: RunbookStatus;
  version: number;
  versionId: string;
  protected: boolean;
  /** What it reached when it was opened to workers. */
  opened: Reach | null;
  updatedAt: number;
  updatedBy: string;
  tally: Tally;
  lastCompletedAt?: number;
  /** In this order of fields, as the greatest is kept. */
  latestRun?: { number: number; seq: number; id: string; status: RunStatus; startedAt: number };
}

export interface RunbookDocument extends RunbookRecord {
  /** Oldest first. A version that is not listed here was never saved. */
  versionIds: string[];
  /** The runs that were last added to the tally. */
  lastCounted: string[];
  /** Rises with every update, so that a list need only read the runbooks that have changed. */
  updates?: number;
}

const schema = new Schema<RunbookDocument>(
  {
    _id: String,
    project: String,
    slug: String,
    status: String,
    version: Number,
    versionId: String,
    versionIds: { type: [String], select: false },
    name: String,
    description: String,
    tags: [String],
    estimatedMinutes: Number,
    callableOnly: Boolean,
    callees: [String],
    connections: [String],
    hasAwsStep: Boolean,
    protected: Boolean,
    opened: Object,
    updatedAt: Number,
    updatedBy: String,
    tally: { completed: Number, clean: Number, failed: Number, cancelled: Number },
    lastCounted: { type: [String], select: false },
    lastCompletedAt: Number,
    latestRun: Object,
    updates: Number,
  },
  { collection: 'runbooks', versionKey: false },
);

schema.pre(['updateOne', 'updateMany', 'findOneAndUpdate'], function () {
  this.setUpdate({ ...this.getUpdate(), $inc: { updates: 1 } });
});

export function runbookModel({ connection }: Database): Model<RunbookDocument> {
  return connection.model('Runbook', schema);
}
