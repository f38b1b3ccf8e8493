import { Refusal } from '../core/refusal.ts';
import { assertAdmitted } from '../engine/call-budget.ts';
import { childHeader, reportOf } from '../engine/children.ts';
import type { ChildReport, RunEvent } from '../engine/events.ts';
import { type ChildLink, isFinal, nextDeadline, type RunState } from '../engine/run-state.ts';
import { commit, hasRoom, insert, lockHolder, type Population, viewOf } from './population.ts';

/** One thing that the runner would do by itself. Done late or twice, it does no harm. */
export type Chore = () => void;

/** What is owed at present. It follows from the runs' states alone, as it does after a crash. */
export function choresOf(population: Population): Chore[] {
  const chores: Chore[] = [];
  const send = (id: string, event: RunEvent): void => {
    chores.push(() => commit(population, id, event));
  };
  for (const [id, run] of population.runs) {
    const event = dueEvent(population, run);
    if (event) send(id, event);
    for (const link of run.children) {
      if (link.ended) continue;
      const child = population.runs.get(link.id);
      const abandon = link.cancel === 'abandon';
      if (!child) {
        if (!population.refusals.has(link.id)) chores.push(() => createChild(population, id, link.id));
      } else if (link.kind !== 'async' && link.cancel && !isFinal(child.status)) {
        const { status, abandoned = false } = child.ending ?? {};
        if (status !== 'cancelled' || (abandon && !abandoned))
          send(link.id, { type: 'parent_cancelled', abandon });
      }
      const report = isFinal(run.status) ? undefined : reportFor(population, link);
      if (report) send(id, { type: 'child_reported', id: link.id, report });
    }
  }
  return chores;
}

function dueEvent(population: Population, run: RunState): RunEvent | undefined {
  const { lock } = run.header;
  if (run.status === 'queued' && lock && lockHolder(population, lock.key) === run)
    return { type: 'lock_acquired' };
  const isDue = (nextDeadline(run) ?? Infinity) <= population.now;
  return isDue && (!run.yielded || hasRoom(population)) ? { type: 'wake' } : undefined;
}

function reportFor(population: Population, { id, kind }: ChildLink): ChildReport | undefined {
  const error = population.refusals.get(id);
  if (error) return { status: 'refused', error, calls: 0 };
  if (!population.runs.has(id)) return undefined;
  return kind === 'async' ? { status: 'started', calls: 0 } : reportOf(viewOf(population, id));
}

function createChild(population: Population, parentId: string, id: string): void {
  const { runs, refusals, enrolled, options } = population;
  const parent = viewOf(population, parentId);
  const link = parent.run.children.find((child) => child.id === id);
  if (!link || runs.has(id) || refusals.has(id)) return;
  const report = options.standIn?.(parent, link);
  if (report) {
    commit(population, parentId, { type: 'child_reported', id, report });
    return;
  }

  const rootId = parent.run.header.root.id;
  const family = enrolled.get(rootId) ?? { children: [], calls: [] };
  enrolled.set(rootId, family);
  if (link.kind === 'branch' || (options.isActive?.(link.runbook) ?? true)) {
    family.children.push(id);
    if (link.kind !== 'branch') family.calls.push(id);
  }
  try {
    assertAdmitted(link, family);
    insert(population, childHeader(parent, link, runs.size + 1));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusals.set(id, error.reason);
  }
}
