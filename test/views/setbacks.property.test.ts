import { expect, test } from 'vitest';
import { isSafeToRepeat } from '../../src/definition/effects.ts';
import type { Change } from '../../src/engine/changes.ts';
import { isFinal, type RunState, stateOf } from '../../src/engine/run-state.ts';
import { hadSetback } from '../../src/engine/setbacks.ts';
import { runCard } from '../../src/views/run/card.ts';
import { endNotice } from '../../src/views/run/notices.ts';
import { setbackLines } from '../../src/views/run/warnings.ts';
import { paragraph } from '../../src/views/run/words.ts';
import { ANYTHING, always, type Game, MISHAPS } from '../engine/random-game.ts';
import { runOut } from '../engine/random-play.ts';
import { actOf, lead, refusalOf } from '../engine/support.ts';
import { textOf } from './reading.ts';

const WORDS = {
  doubt: /may have taken effect|may still be running/,
  cleanup: /Clean-up failed|Clean-up was abandoned/,
};

interface Setback {
  kind: keyof typeof WORDS;
  /** Its step, and then each loop, parallel step and call around that, up to the top-level run. */
  path: { run: string; step: string; type: string; attempt: number }[];
}

/** Plays a game to its end, and returns what the journals say went wrong, less the doubts that a person retried. */
function setbacksIn({ world, placeIn, play }: Game): Setback[] {
  const latest = new Map(world.runs().map((run) => [run.header.id, run]));
  let setbacks: Setback[] = [];

  function pathTo(run: RunState, name: string): Setback['path'] {
    const { id, parent: caller } = run.header;
    const { step, parent } = placeIn(run, name);
    const here = { run: id, step: name, type: step.type, attempt: stateOf(run, name).attempt };
    if (parent && caller?.kind !== 'branch') return [here, ...pathTo(run, parent.name)];
    if (!caller || caller.kind === 'async') return [here];
    const above = world.run(caller.id);
    return [here, ...pathTo(above, above.children.find((child) => child.id === id)!.step!)];
  }

  function kindsOf(before: RunState, change: Extract<Change, { type: 'step_ended' }>) {
    const { status, cause, aftermath } = change.result;
    const { step, parent, isCleanup } = placeIn(before, change.step);
    const hadEffect =
      before.request?.step === step.name && !before.request.rehearsal && !isSafeToRepeat(step);
    // An `on_failure` may mend a failure, and these two containers fail by themselves if it stands.
    const isHandled =
      ('on_failure' in step && step.on_failure !== 'stop' && cause === undefined) ||
      parent?.type === 'retry_loop' ||
      parent?.type === 'parallel';
    return [
      ...(hadEffect && (cause === 'unknown' || aftermath) ? (['doubt'] as const) : []),
      ...(isCleanup && status === 'failed' && !isHandled ? (['cleanup'] as const) : []),
    ];
  }

  play(({ run, entry }) => {
    const { id } = run.header;
    const before = latest.get(id) ?? run;
    latest.set(id, run);
    for (const change of entry.changes) {
      if (change.type === 'step_ended') {
        for (const kind of kindsOf(before, change))
          setbacks.push({ kind, path: pathTo(before, change.step) });
      } else if (change.type === 'acted' && change.action === 'retry') {
        const isRetried = (at) => at.run === id && at.step === change.step && at.attempt === change.attempt;
        setbacks = setbacks.filter(({ kind, path }) => kind !== 'doubt' || !path.some(isRetried));
      }
    }
  });
  runOut(world);
  for (const { header } of world.runs().filter(({ header }) => !header.parent))
    refusalOf(() => world.submit(header.id, actOf('cancel', lead, { abandon: false })));
  runOut(world);
  return setbacks;
}

test('a run that has ended tells of each doubt and failed clean-up in its rounds, branches and callees', () => {
  const reached = new Set<string>();
  const check = (game: Game) => {
    const { world } = game;
    const setbacks = setbacksIn(game);
    const context = { locale: 'en', now: world.now(), urlOf: () => '' } as const;
    for (const run of world.runs().filter(({ header, status }) => !header.parent && isFinal(status))) {
      const family = world.family(run.header.id);
      const card = runCard(family, context);
      const row = textOf({ ...card, blocks: [paragraph(...setbackLines(family, context))] });
      const texts = { card: textOf(card), notice: textOf(endNotice(family, context)), row };
      if (row) expect(hadSetback(run), row).toBe(true);

      for (const { kind, path } of setbacks.filter(({ path }) => path.at(-1)!.run === run.header.id)) {
        for (const [view, text] of Object.entries(texts))
          expect(text, `${view}, of ${JSON.stringify(path)}`).toMatch(WORDS[kind]);
        for (const { type } of path.slice(1)) reached.add(`${kind} in ${type}`);
      }
    }
  };
  always(check, { ...ANYTHING, cases: 60 });
  always(check, MISHAPS);
  expect([...reached]).toEqual(
    expect.arrayContaining([
      'doubt in for_each',
      'doubt in retry_loop',
      'doubt in parallel',
      'doubt in call',
      'cleanup in for_each',
      'cleanup in call',
    ]),
  );
});
