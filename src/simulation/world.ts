import { own } from '../core/json.ts';
import { resolveInputs } from '../definition/inputs.ts';
import type { Entry } from '../engine/changes.ts';
import type { RunEvent } from '../engine/events.ts';
import { awaitedChildren, type RunFamily } from '../engine/family.ts';
import type { RunHeader } from '../engine/header.ts';
import { withLock } from '../engine/lock.ts';
import { nextDeadline, type Request, type RunState } from '../engine/run-state.ts';
import type { Viewpoint } from '../engine/scope.ts';
import { taskOf } from '../engine/steps/request.ts';
import type { Outcome, Task } from '../engine/task.ts';
import { type Chore, choresOf } from './chores.ts';
import { commit, insert, type Population, urlOf, viewOf, type WorldOptions } from './population.ts';

export type { WorldOptions };

export type Start = Pick<RunHeader, 'runbook'> &
  Partial<Pick<RunHeader, 'mode' | 'inputs' | 'trigger' | 'startedBy' | 'unattended'>>;

/** A request in flight. Nothing answers it but the caller. */
export interface PendingTask {
  runId: string;
  request: Request;
  task: Task;
}

/** The runner's part, in memory and on a virtual clock. Nothing is sent, and nothing waits. */
export interface World {
  now(): number;
  /** Returns the run's id. Bad inputs and a lock that is held are refused. */
  start(start: Start): string;
  run(id: string): RunState;
  view(id: string): Viewpoint;
  /** Children too, oldest first. */
  runs(): RunState[];
  family(id: string): RunFamily;
  journal(id: string): readonly Entry[];
  tasks(): PendingTask[];
  answer(task: PendingTask, outcome: Outcome): void;
  /** The process that was sending this task dies. */
  crash(task: PendingTask): void;
  /** An act, which may be refused, or any other event. */
  submit(id: string, event: RunEvent): void;
  nextDeadline(): number | undefined;
  /** Moves the clock, and meets each deadline on the way at its own time. */
  advanceTo(time: number): void;
  /** Empty unless the world is `manual`. */
  chores(): Chore[];
}

const STARTS_AT = Date.UTC(2030, 0, 1);

export function createWorld(options: WorldOptions): World {
  const population: Population = {
    options,
    now: options.startsAt ?? STARTS_AT,
    runs: new Map(),
    journals: new Map(),
    refusals: new Map(),
    enrolled: new Map(),
  };
  const runs = (): RunState[] => [...population.runs.values()];

  function settle(): void {
    if (options.manual) return;
    for (let due = choresOf(population); due.length > 0; due = choresOf(population))
      for (const chore of due) chore();
  }

  function submit(id: string, event: RunEvent): void {
    commit(population, id, event);
    settle();
  }

  function family(id: string): RunFamily {
    const { run, definitions } = viewOf(population, id);
    const existing = awaitedChildren(run).filter((child) => population.runs.has(child.id));
    return { run, definitions, children: existing.map((child) => family(child.id)) };
  }

  function earliestDeadline(): number | undefined {
    const ahead = runs()
      .flatMap((run) => nextDeadline(run) ?? [])
      .filter((time) => time > population.now);
    return ahead.length > 0 ? Math.min(...ahead) : undefined;
  }

  return {
    runs,
    family,
    submit,
    nextDeadline: earliestDeadline,
    now: () => population.now,
    run: (id) => viewOf(population, id).run,
    view: (id) => viewOf(population, id),
    journal: (id) => population.journals.get(id) ?? [],
    chores: () => choresOf(population),
    answer: ({ runId, request: { ticket } }, outcome) => submit(runId, { type: 'outcome', ticket, outcome }),
    crash: ({ runId, request: { ticket } }) => submit(runId, { type: 'sender_lost', ticket }),

    start(start) {
      const header = headerOf(population, start);
      insert(population, header);
      settle();
      return header.id;
    },

    tasks: () =>
      runs().flatMap(({ header: { id }, request }) =>
        request ? [{ runId: id, request, task: taskOf(viewOf(population, id), request) }] : [],
      ),

    advanceTo(time) {
      while (population.now < time) {
        population.now = Math.min(earliestDeadline() ?? time, time);
        settle();
      }
    },
  };
}

function headerOf({ options, runs, now }: Population, { runbook, inputs = {}, ...start }: Start): RunHeader {
  const definition = own(options.definitions, runbook);
  if (!definition) throw new Error(`There is no runbook ${runbook}.`);
  const number = runs.size + 1;
  const name = { id: `run${number}`, number, runbook };
  const header: RunHeader = {
    ...name,
    project: 'default',
    versions: {},
    mode: start.mode ?? 'live',
    inputs: resolveInputs(definition.inputs, inputs),
    trigger: start.trigger ?? { type: 'manual' },
    startedBy: start.startedBy ?? { kind: 'operator', id: 'simulation' },
    surface: 'cli',
    startedAt: now,
    unattended: start.unattended ?? false,
    root: name,
    thread: name,
  };
  return withLock(header, definition, { urlOf });
}
