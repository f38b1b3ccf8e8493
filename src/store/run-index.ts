import type { mongo } from 'mongoose';
import { awaitedPeople } from '../engine/awaited.ts';
import type { RunHeader } from '../engine/header.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { initialState, isFinal } from '../engine/run-state.ts';
import { hadSetback } from '../engine/setbacks.ts';
import type { Message } from '../text/message.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { insertEach } from './insert.ts';
import type { Persist } from './outage.ts';
import { type RunDocument, runModel } from './run-model.ts';

/** A child was started, or why it was not. */
export type Fate = 'exists' | Message;

/** The runner's writes to the `runs` collection. */
export interface RunIndex {
  nextNumber(project: string): Promise<number>;
  /** False if its id, its number, its idempotency key or its lock is taken. */
  insert(header: RunHeader, wakeAt: number, idempotencyKey?: string): Promise<boolean>;
  idOfKey(project: string, idempotencyKey: string): Promise<string | undefined>;
  hasNumber(project: string, number: number): Promise<boolean>;
  /** Durably, before entry `seq` is appended to a parked run, so that a crash can't strand it. */
  expect(id: string, seq: number, wakeAt: number): Promise<void>;
  /** Last of all. It does nothing if a later entry is expected or settled. */
  settle(pinned: PinnedRun, wakeAt: number | undefined): Promise<void>;
  due(now: number): AsyncIterable<{ _id: string }>;
  /** Counts children under a top-level run, once each, and returns all that are counted. */
  enrol(
    rootId: string,
    children: string[],
    calls: string[],
  ): Promise<{ children: string[]; calls: string[] }>;
  /** Takes a child's id for a tombstone, so that two processes can't disagree on whether it started. */
  refuse(id: string, reason: Message): Promise<void>;
  fate(id: string): Promise<Fate | undefined>;
}

type Update = mongo.AnyBulkWriteOperation<RunDocument>;

export function createRunIndex(database: Database, persist: Persist): RunIndex {
  const Run = runModel(database);
  const { db } = database;
  // The three writes that every run makes go in batches, past mongoose's casting.
  const runs = db.collection<RunDocument>(Run.collection.name);
  const insert = batched((documents: RunDocument[]) => insertEach(runs, documents));
  const update = batched(async (updates: Update[]) => {
    await runs.bulkWrite(updates, { ordered: false });
    return updates.map(() => undefined);
  });

  return {
    nextNumber: numbering(db.collection('counters')),

    insert(header, wakeAt, idempotencyKey) {
      const document = documentOf(header, wakeAt, idempotencyKey);
      const isOurs = async (): Promise<boolean> =>
        (await Run.exists({ _id: header.id, number: header.number })) !== null;
      return persist(async () => (await insert(document)) || isOurs());
    },

    // Here and in `fate`, a run that a failover could still roll back must not pass for started.
    idOfKey: async (project, idempotencyKey) =>
      (await Run.exists({ project, idempotencyKey }).readConcern('majority'))?._id,

    hasNumber: async (project, number) => (await Run.exists({ project, number })) !== null,

    expect: (_id, seq, wakeAt) =>
      update({ updateOne: { filter: { _id }, update: { $max: { expectedSeq: seq }, $min: { wakeAt } } } }),

    settle(pinned, wakeAt) {
      const { header, seq, status, updatedAt } = pinned.run;
      const awaits = awaitedPeople(pinned)?.slice();
      const filter = { _id: header.id, expectedSeq: { $lte: seq }, settledSeq: { $lte: seq } };
      const $set = {
        status,
        settledSeq: seq,
        wakeAt,
        awaits,
        ...(isFinal(status) && { endedAt: updatedAt, hadSetback: hadSetback(pinned.run) }),
      };
      const $unset: Record<string, 1> = isFinal(status) ? { lock: 1, wantsLock: 1 } : {};
      if (wakeAt === undefined) $unset.wakeAt = 1;
      if (awaits === undefined) $unset.awaits = 1;
      return update({ updateOne: { filter, update: { $set, $unset } } });
    },

    due: (now) =>
      Run.find({ wakeAt: { $lte: now } }, '_id')
        .sort('wakeAt')
        .lean()
        .cursor(),

    async enrol(rootId, children, calls) {
      const $addToSet = { children: { $each: children }, calls: { $each: calls } };
      const root = await Run.findByIdAndUpdate(
        rootId,
        { $addToSet },
        { returnDocument: 'after', projection: 'children calls' },
      ).lean();
      return { children: root?.children ?? [], calls: root?.calls ?? [] };
    },

    async refuse(_id, reason) {
      await Run.updateOne({ _id }, { $setOnInsert: { refusal: JSON.stringify(reason) } }, { upsert: true });
    },

    async fate(id) {
      const document = await Run.findById(id, 'refusal').readConcern('majority').lean();
      if (!document) return undefined;
      return document.refusal === undefined ? 'exists' : JSON.parse(document.refusal);
    },
  };
}

function documentOf(header: RunHeader, wakeAt: number, idempotencyKey?: string): RunDocument {
  const { id, project, number, runbook, mode, startedBy, startedAt, lock } = header;
  return {
    _id: id,
    project,
    number,
    runbook,
    mode,
    status: initialState(header).status,
    startedBy,
    startedAt,
    parentId: header.parent?.id,
    ...(header.parent?.kind === 'branch' && { isBranch: true }),
    threadId: header.thread.id,
    header: JSON.stringify(header),
    idempotencyKey,
    wakeAt,
    expectedSeq: 0,
    settledSeq: 0,
    ...(lock?.queue ? { wantsLock: lock.key } : { lock: lock?.key }),
  };
}

/** Starts that arrive together take a block of numbers in one write. */
function numbering(counters: mongo.Collection<{ _id: string; last: number }>): RunIndex['nextNumber'] {
  const byProject = new Map<string, (item: undefined) => Promise<number>>();
  const take = async (project: string, count: number): Promise<number[]> => {
    const options = { upsert: true, returnDocument: 'after' } as const;
    const counter = await counters.findOneAndUpdate({ _id: project }, { $inc: { last: count } }, options);
    return Array.from({ length: count }, (_, index) => (counter?.last ?? count) - count + index + 1);
  };
  return (project) => {
    const next = byProject.get(project) ?? batched((items: undefined[]) => take(project, items.length));
    byProject.set(project, next);
    return next(undefined);
  };
}
