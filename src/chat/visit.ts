import type { Notes } from '../core/chat-notes.ts';
import type { Delivery } from '../delivery/index.ts';
import type { Caller } from '../services/context.ts';
import type { Services } from '../services/index.ts';
import type { ViewContext } from '../views/context.ts';
import type { Speaker } from './contract.ts';
import type { RunNumber } from './words/parse.ts';

/** One command or press: who made it, and all that is needed to answer it. */
export interface Visit {
  services: Services;
  delivery: Pick<Delivery, 'runOfThread' | 'linkToRun'>;
  notes: Notes;
  speaker: Speaker;
  caller: Caller;
  view: ViewContext;
  /** The id of the run in whose thread they wrote. */
  threadRun?: string;
}

/** A run, and the caller in its project. */
export interface Target {
  caller: Caller;
  run: string | number;
}

export async function runWithId({ services, caller }: Visit, id: string): Promise<Target> {
  return { caller: await services.callers.atRun(caller, id), run: id };
}

/** The run that was named, else the thread's. In a thread, a number is one of the thread's project. */
export async function runMeant(visit: Visit, named: RunNumber | undefined): Promise<Target | undefined> {
  const implied = visit.threadRun === undefined ? undefined : await runWithId(visit, visit.threadRun);
  if (!named) return implied;
  const { caller } = implied ?? visit;
  return { caller: { ...caller, project: named.project ?? caller.project }, run: named.number };
}

/** A runbook's slug or a run's number, as the speaker would have to type it here. */
export function qualified({ caller }: Visit, project: string, name: string): string {
  return project === caller.project ? name : `${project}/${name}`;
}
