import { type Model, Schema } from 'mongoose';
import type { Actor } from '../core/actor.ts';
import type { RunMode } from '../engine/header.ts';
import type { RunState, RunStatus } from '../engine/run-state.ts';
import type { Database } from './database.ts';

/**
 * A run's header, its row in lists, and its write-ahead marker. The journal is the truth, and the row
 * follows it by moments. A document without a `project` is a tombstone, which no list can match.
 */
export interface RunDocument {
  _id: string;
  project: string;
  number: number;
  runbook: string;
  mode: RunMode;
  status: RunStatus;
  startedBy: Actor;
  startedAt: number;
  endedAt?: number;
  /** It has ended with something that its status does not tell, such as a skipped failure or a doubt. */
  hadSetback?: boolean;
  /** It is in its runbook's figures. */
  counted?: boolean;
  /** While it waits for a person: the roles and addresses of those who may be meant. */
  awaits?: string[];
  /** Absent on a top-level run. */
  parentId?: string;
  /** It is one branch of its parent's `parallel` step. */
  isBranch?: true;
  /** The run whose card shows this one. */
  threadId: string;
  /** JSON text. */
  header: string;
  idempotencyKey?: string;

  /** When the sweep must look at the run. It is never absent while anything is owed. */
  wakeAt?: number;
  /** The highest entry that anyone has set out to append to a parked run. */
  expectedSeq: number;
  /** Everything that follows from the entries up to here has been done. */
  settledSeq: number;

  /** Held, under a unique index. */
  lock?: string;
  /** Asked for, by a run that queues for it. */
  wantsLock?: string;
  /** On a top-level run: the ids of the runs called under it, and of all its children, in order of asking. */
  calls?: string[];
  children?: string[];
  /** On the tombstone of a child that could not be started: why, as JSON text. */
  refusal?: string;
}

const ids = { type: [String], default: undefined };
const schema = new Schema<RunDocument>(
  {
    _id: String,
    project: String,
    number: Number,
    runbook: String,
    mode: String,
    status: String,
    startedBy: { kind: String, id: String, type: { type: String } },
    startedAt: Number,
    endedAt: Number,
    hadSetback: Boolean,
    counted: Boolean,
    parentId: String,
    isBranch: Boolean,
    threadId: String,
    header: String,
    idempotencyKey: String,
    wakeAt: Number,
    expectedSeq: Number,
    settledSeq: Number,
    lock: String,
    wantsLock: String,
    awaits: ids,
    calls: ids,
    children: ids,
    refusal: String,
  },
  { collection: 'runs', versionKey: false },
);

/** Whether `expectedSeq` is raised before its next entry. One with a request in flight, or no entry yet, is marked already. */
export function mayBeParked({ seq, request }: RunState): boolean {
  return seq > 0 && !request;
}

export function runModel({ connection }: Database): Model<RunDocument> {
  return connection.model('Run', schema);
}
