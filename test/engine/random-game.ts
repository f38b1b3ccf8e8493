import fc from 'fast-check';
import { type PlacedStep, placesByName } from '../../src/definition/tree.ts';
import type { RunState } from '../../src/engine/run-state.ts';
import { createWorld, type World, type WorldOptions } from '../../src/simulation/world.ts';
import { play, type Rules, randomMoves, search } from './random-play.ts';
import { definitionsOf, randomCallChains, randomFleets, randomRunbooks } from './random-runbooks.ts';
import { editor } from './support.ts';

export interface Game {
  world: World;
  definitions;
  placeIn(run: RunState, name: string): PlacedStep;
  /** Plays the random moves, showing each decision to `observe`. */
  play(observe: WorldOptions['observe'], rules?: Rules): void;
}

interface Setting {
  runbooks: fc.Arbitrary<object>;
  moves: ReturnType<typeof randomMoves>;
  modes?: ('live' | 'test')[];
  cases: number;
}

export const ANYTHING: Setting = {
  runbooks: randomRunbooks(true),
  moves: randomMoves(),
  modes: ['live', 'live', 'live', 'test'],
  cases: 150,
};
export const NO_DETOURS: Setting = { runbooks: randomRunbooks(false), moves: randomMoves(), cases: 150 };
export const CALL_CHAINS: Setting = {
  runbooks: randomCallChains,
  moves: randomMoves({ cancelChild: 6, skip: 4, cancel: 0, time: 0, start: 0 }),
  cases: 200,
};
export const FLEETS: Setting = {
  runbooks: randomFleets,
  moves: randomMoves({ settle: 16, fail: 16, succeed: 1, retry: 12, click: 0, cancel: 0, time: 1, start: 0 }),
  cases: 300,
};
export const MISHAPS: Setting = {
  runbooks: randomRunbooks(true),
  moves: randomMoves({
    settle: 16,
    crash: 8,
    fail: 8,
    skip: 8,
    retry: 2,
    cancelChild: 1,
    cancel: 1,
    time: 1,
  }),
  cases: 200,
};

/** Checks a property of random runbooks under random moves. */
export function always(check: (game: Game) => void, { runbooks, moves, modes = ['live'], cases } = ANYTHING) {
  const property = fc.property(
    fc.noBias(runbooks),
    fc.noBias(moves),
    fc.constantFrom(undefined, undefined, 1),
    fc.constantFrom(...modes),
    (drafts, drawn, capacity, mode) => {
      const definitions = definitionsOf(drafts);
      let observer: WorldOptions['observe'];
      const world = createWorld({
        definitions,
        capacity,
        manual: true,
        observe: (...seen) => observer?.(...seen),
      });
      world.start({ runbook: 'main', mode, startedBy: editor.actor });
      check({
        world,
        definitions,
        placeIn: (run, name) => placesByName(definitions[run.header.runbook]!).get(name)!,
        play(observe, rules) {
          observer = observe;
          play(world, drawn, rules);
        },
      });
    },
  );
  fc.assert(property, search(cases));
}
