import type { RunStatus } from '../engine/run-state.ts';
import type { Database } from './database.ts';
import { type RunDocument, runModel } from './run-model.ts';

/** A run as lists show it. It follows the journal by moments. */
export type RunRow = { id: string } & Pick<
  RunDocument,
  | 'project'
  | 'number'
  | 'runbook'
  | 'mode'
  | 'status'
  | 'startedBy'
  | 'startedAt'
  | 'endedAt'
  | 'hadSetback'
  | 'parentId'
  | 'threadId'
>;

interface RunFilter {
  runbook?: string;
  statuses?: readonly RunStatus[];
  /** Leaves out the children that a parent waits for. */
  ownThread?: boolean;
  /** false leaves out the branches of `parallel` steps. */
  branches?: boolean;
  /** Only runs that may be waiting for one of these roles or addresses. */
  awaiting?: readonly string[];
  /** Only runs with a lower number. */
  before?: number;
}

export interface RunList {
  /** Newest first. */
  find(project: string, filter: RunFilter, limit: number): Promise<RunRow[]>;
  idOfNumber(project: string, number: number): Promise<string | undefined>;
  projectOf(id: string): Promise<string | undefined>;
}

const ROW = 'project number runbook mode status startedBy startedAt endedAt hadSetback parentId threadId';

export function createRunList(database: Database): RunList {
  const Runs = runModel(database);
  return {
    async find(project, { runbook, statuses, ownThread, branches, awaiting, before }, limit) {
      const filter = {
        project,
        ...(runbook !== undefined && { runbook }),
        ...(statuses && { status: { $in: statuses } }),
        ...(awaiting && { awaits: { $exists: true, $in: awaiting } }),
        ...(before !== undefined && { number: { $lt: before } }),
        ...(branches === false && { isBranch: { $exists: false } }),
        ...(ownThread && { $expr: { $eq: ['$_id', '$threadId'] } }),
      };
      const rows = await Runs.find(filter, ROW).sort('-number').limit(limit).lean();
      return rows.map(({ _id, ...row }) => ({ id: _id, ...row }));
    },
    idOfNumber: async (project, number) => (await Runs.exists({ project, number }))?._id,
    projectOf: async (id) => (await Runs.findById(id, 'project').lean())?.project,
  };
}
