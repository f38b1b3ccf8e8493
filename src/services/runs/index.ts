import { Refusal } from '../../core/refusal.ts';
import { normalSlug } from '../../definition/slug.ts';
import { placesByName } from '../../definition/tree.ts';
import type { RunFamily } from '../../engine/family.ts';
import { isFinal, RUN_STATUSES, type RunStatus } from '../../engine/run-state.ts';
import type { Started } from '../../runner/create.ts';
import type { RunRow } from '../../store/run-list.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { admit } from '../audited.ts';
import { type Caller, type Page, pageOf } from '../context.ts';
import { findRunbook } from '../runbooks/graph.ts';
import { type ActRequest, actOnRun } from './act.ts';
import { findRun, type RunContext, type RunRef } from './context.ts';
import { type LogLine, logOf } from './logs.ts';
import { type Outlook, outlookOf } from './outlook.ts';
import { type StartRequest, startRun } from './start.ts';
import { type Timeline, timelineOf } from './timeline.ts';
import { runsWaitingFor } from './waiting.ts';

export type { LogLine, RunRow, Started, StartRequest };

interface RunQuery {
  runbook?: string;
  statuses?: readonly RunStatus[];
  /** Leaves out branches and synchronous children. */
  ownThread?: boolean;
  /** false leaves out only branches. */
  branches?: boolean;
  limit: number;
  cursor?: string;
}

export interface Runs {
  start(caller: Caller, slug: string, request: StartRequest): Promise<Started>;
  /**
   * An act on a parent goes to the child that waits. A button should carry the id of the run that waits, with its
   * step and attempt, so that it does nothing to a later one. Gives the run that was named, as it is afterwards.
   */
  act(caller: Caller, run: RunRef, request: ActRequest): Promise<RunFamily>;
  get(caller: Caller, run: RunRef): Promise<RunFamily>;
  /** The run, with what the caller could do to it now. */
  outlook(caller: Caller, run: RunRef): Promise<Outlook>;
  /** Newest first, as are the three below. */
  list(caller: Caller, query: RunQuery): Promise<Page<RunRow>>;
  history(caller: Caller, slug: string, limit: number): Promise<RunRow[]>;
  unfinished(caller: Caller, limit: number): Promise<RunRow[]>;
  /** Approvals and questions that are put to the caller, and paused runs that they or no person started. */
  waitingFor(caller: Caller, limit: number): Promise<RunFamily[]>;
  /** Every attempt and round, children's too. */
  logs(caller: Caller, run: RunRef, step?: string): Promise<AsyncIterable<LogLine>>;
  /** The log without outputs, in order of time, and of a bounded length. */
  timeline(caller: Caller, run: RunRef): Promise<Timeline>;
}

const UNFINISHED = RUN_STATUSES.filter((status) => !isFinal(status));

export function createRuns(context: RunContext): Runs {
  async function get(caller: Caller, ref: RunRef): Promise<RunFamily> {
    await admit(context, caller, 'runs');
    return findRun(context, caller, ref);
  }

  async function list(
    caller: Caller,
    { limit, cursor, runbook, ...filter }: RunQuery,
  ): Promise<Page<RunRow>> {
    await admit(context, caller, 'runs');
    if (cursor && !/^\d{1,15}$/.test(cursor)) throw new Refusal('invalid', msg('services.badCursor'));
    const narrowed = {
      ...filter,
      runbook: runbook ? normalSlug(runbook) : undefined,
      before: cursor ? Number(cursor) : undefined,
    };
    return pageOf(await context.runList.find(caller.project, narrowed, limit + 1), limit, ({ number }) =>
      String(number),
    );
  }

  return {
    get,
    list,
    start: (caller, slug, request) => startRun(context, caller, slug, request),
    act: (caller, ref, request) => actOnRun(context, caller, ref, request),
    outlook: (caller, ref) => outlookOf(context, caller, ref),
    waitingFor: (caller, limit) => runsWaitingFor(context, caller, limit),
    timeline: async (caller, ref) => timelineOf(context.runStore, await get(caller, ref)),
    unfinished: async (caller, limit) =>
      (await list(caller, { statuses: UNFINISHED, ownThread: true, limit })).items,

    async history(caller, runbook, limit) {
      const { items } = await list(caller, { runbook, branches: false, limit });
      if (items.length === 0) await findRunbook(context, caller.project, normalSlug(runbook));
      return items;
    },

    async logs(caller, ref, step) {
      const family = await get(caller, ref);
      const names = Object.values(family.definitions).flatMap((definition) => [
        ...placesByName(definition).keys(),
      ]);
      if (step !== undefined && !names.includes(step)) {
        const problem = msg('engine.noSuchStep', { number: family.run.header.number, step });
        throw new Refusal('not_found', withSuggestion(problem, step, names));
      }
      return logOf(context.runStore, family, step);
    },
  };
}
