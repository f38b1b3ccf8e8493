import fc from 'fast-check';
import type { Participant } from '../../src/engine/events.ts';
import { isFinal, type RunState } from '../../src/engine/run-state.ts';
import { ACTIONS, type ActionName } from '../../src/engine/step-state.ts';
import type { Outcome } from '../../src/engine/task.ts';
import type { PendingTask, World } from '../../src/simulation/world.ts';
import { actOf, admin, BOOM, editor, lead, program, refusalOf, viewer, worker } from './support.ts';

/** Set ENGINE_SEED and ENGINE_RUNS to search further. */
export const search = (numRuns: number) => ({
  seed: Number(process.env.ENGINE_SEED ?? 1),
  numRuns: Number(process.env.ENGINE_RUNS ?? numRuns),
});

const WEIGHTS = {
  settle: 8,
  chore: 3,
  succeed: 8,
  fail: 4,
  crash: 2,
  click: 8,
  time: 3,
  replay: 2,
  cancel: 2,
  start: 1,
  retry: 0,
  skip: 0,
  cancelChild: 0,
};

// Unbiased, or short cases would hardly ever leave the first few choices.
const choice = fc.noBias(fc.nat(9999));

export function randomMoves(weights: Partial<typeof WEIGHTS> = {}) {
  const kinds = Object.entries({ ...WEIGHTS, ...weights }).flatMap(([kind, weight]) =>
    Array<string>(weight).fill(kind),
  );
  const move = fc.tuple(fc.noBias(fc.constantFrom(...kinds)), choice, choice, choice);
  return fc.array(move, { maxLength: 150, size: 'max' });
}

export const pick = <Item>(items: readonly Item[], index: number) => items[index % items.length];

export const SUCCESS: Outcome = { kind: 'completed', output: { body: true } };
const FAILURES: Outcome[] = [
  { kind: 'failed', error: BOOM },
  { kind: 'failed', error: BOOM, output: { body: false } },
  { kind: 'failed', error: BOOM, output: {}, permanent: true },
  { kind: 'completed', output: { body: false } },
  { kind: 'completed', output: {} },
  { kind: 'failed', error: BOOM, permanent: true },
  { kind: 'unknown', error: BOOM },
  { kind: 'stopped', mayBeRunning: true },
];
const CLICKS = ACTIONS.filter((action) => action !== 'cancel');
const PEOPLE = [lead, lead, editor, admin, worker, viewer, program];

export function settle(world: World) {
  for (let turns = 0; turns < 10_000; turns++) {
    const [chore] = world.chores();
    if (!chore) return;
    chore();
  }
  throw new Error('The world never comes to rest.');
}

export interface Rules {
  allows?(action: ActionName, who: Participant): boolean;
  /** What the outside world answers, in place of the outcome that was drawn. */
  reply?(task: PendingTask, drawn: Outcome, choice: number): Outcome;
}

/** Plays moves in a manual world. Whatever was once done, or owed, may be done again later. */
export function play(world: World, moves, { allows, reply }: Rules = {}) {
  const past: (() => unknown)[] = [];
  const perform = (work?: () => unknown) => work && [past.push(work), work()];

  for (const [kind, a, b, c] of moves) {
    const task = pick(world.tasks(), a);
    const open = world.runs().filter(({ status }) => !isFinal(status));
    const answer = (drawn: Outcome) => {
      const outcome = (task && reply?.(task, drawn, c)) ?? drawn;
      perform(task && (() => world.answer(task, outcome)));
    };
    if (kind === 'settle') settle(world);
    else if (kind === 'chore') perform(pick(world.chores(), a));
    else if (kind === 'succeed') answer(task?.task.rehearsal ? { kind: 'rehearsed' } : SUCCESS);
    else if (kind === 'fail') {
      const unreachable = task?.task.rehearsal && b % 5 === 4;
      answer(unreachable ? { kind: 'unreachable', error: BOOM } : pick(FAILURES, b)!);
    } else if (kind === 'crash') perform(task && (() => world.crash(task)));
    else if (kind === 'time')
      world.advanceTo(world.now() + pick([5, 5, 20, 30, 60, 60, 3600, 86_400], a)! * 1000);
    else if (kind === 'replay') pick(past, a)?.();
    else if (kind === 'start')
      refusalOf(() => b % 4 === 0 && world.start({ runbook: 'main', startedBy: editor.actor }));
    else {
      const action = kind === 'click' ? pick(CLICKS, b)! : kind === 'cancelChild' ? 'cancel' : kind;
      const who = pick(PEOPLE, c)!;
      const run = pick(targetsOf(kind, open), a);
      if (!run || allows?.(action, who) === false) continue;
      const aim = a % 2 ? { step: run.wait?.step, attempt: run.wait?.attempt } : {};
      const act = actOf(
        action,
        who,
        action === 'cancel' ? { abandon: pick([undefined, true, false], b) } : aim,
      );
      perform(() => refusalOf(() => world.submit(run.header.id, act)));
    }
  }
}

function targetsOf(kind: string, open: RunState[]) {
  if (kind === 'cancel') return open.slice(-4);
  if (kind !== 'cancelChild') return open.filter(({ wait }) => wait);
  // A second cancel abandons, but only in the short while that the first is under way.
  const callees = open.filter(({ header }) => header.parent?.kind === 'sync');
  const ending = callees.filter((run) => run.ending);
  return ending.length > 0 ? ending : callees;
}

/** Answers every request and lets time pass, until only people can move anything. */
export function runOut(world: World, outcome: Outcome = SUCCESS) {
  for (let turns = 0; turns < 100_000; turns++) {
    settle(world);
    const [[task], deadline] = [world.tasks(), world.nextDeadline()];
    if (task) world.answer(task, outcome);
    else if (deadline === undefined) return;
    else world.advanceTo(deadline);
  }
  throw new Error('The runs never end.');
}
