import { expect, test } from 'vitest';
import { automaticRetries, innerSteps } from '../../src/definition/tree.ts';
import { childrenOf, isFinal, nextDeadline, type RunState, stateOf } from '../../src/engine/run-state.ts';
import { always, CALL_CHAINS, NO_DETOURS } from './random-game.ts';
import { runOut, settle } from './random-play.ts';
import { actOf, lead, refusalOf, withoutUndefined } from './support.ts';

test('the stored journal folds to what was decided, and neither an earlier state nor a finished run changes', () => {
  always(({ world, play }) => {
    const finished = new Set<string>();
    play(({ run, entry }, stored) => {
      // States are shared with a cache, and with decisions that lose their insert.
      for (const shared of [run, entry, stored]) freeze(shared);
      expect(withoutUndefined(stored)).toEqual(withoutUndefined(run));
      expect(finished.has(run.header.id)).toBe(false);
      if (isFinal(run.status)) finished.add(run.header.id);
    });
    runOut(world);
    for (const id of finished) {
      world.submit(id, { type: 'parent_cancelled', abandon: true });
      expect(refusalOf(() => world.submit(id, actOf('cancel', lead)))).toMatch(/^conflict/);
    }
  });
});

/** Makes any write throw. */
function freeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return;
  if (value instanceof Map) for (const write of ['set', 'delete', 'clear']) value[write] = undefined;
  Object.freeze(value);
  for (const member of value instanceof Map ? value.values() : Object.values(value)) freeze(member);
}

test('a run never hangs, and one cancel is enough to end it', () => {
  always(({ world, play }) => {
    play(({ run }) => {
      const hasOpenChild = run.children.some(({ step, ended }) => step && !ended);
      const goesOn = run.request || run.wait || hasOpenChild || nextDeadline(run) !== undefined;
      expect(Boolean(goesOn) || run.status === 'queued' || isFinal(run.status)).toBe(true);
    });
    settle(world);
    const open = () => world.runs().filter(({ status }) => !isFinal(status));
    const cancelled = new Set<string>();
    const uncancelled = () =>
      open().filter(({ header: { id, thread } }) => thread.id === id && !cancelled.has(id));
    // Clean-up may start further asynchronous runs, and then queue for a lock that they hold.
    for (let runs = uncancelled(); runs.length > 0; runs = uncancelled()) {
      for (const { header } of runs) {
        cancelled.add(header.id);
        refusalOf(() => world.submit(header.id, actOf('cancel', lead, { abandon: false })));
      }
      runOut(world);
    }
    expect(open().map(({ header }) => header.id)).toEqual([]);
  });
});

test('no limit is ever passed, even when everything fails', () => {
  always(({ world, placeIn, play }) => {
    play(({ run }) => {
      for (const [name, state] of run.steps) {
        const { step } = placeIn(run, name);
        const rounds = step.type === 'retry_loop' ? step.max_attempts : state.loop?.items.length;
        const isWithin =
          state.starts <= 10 &&
          state.automaticRetries <= automaticRetries(step) &&
          (!state.loop?.round || state.loop.round < rounds!);
        if (!isWithin) expect.fail(`${name} is past a limit: ${JSON.stringify(state)}`);
      }
    });
    runOut(world, { kind: 'failed', error: { key: 'engine.wasCancelled' } });
    const children = world.runs().flatMap(({ header }) => (header.root.id === 'run1' && header.parent) || []);
    expect(children.length).toBeLessThanOrEqual(200);
    expect(children.filter(({ kind }) => kind !== 'branch').length).toBeLessThanOrEqual(50);
    expect(children.filter(({ callers }) => callers.length > 3)).toEqual([]);
  });
});

test('nothing after an approval starts, through calls and loops too, while its approver withholds consent', () => {
  always(({ world, definitions, placeIn, play }) => {
    const isGated = (step) =>
      step.type === 'approval' ||
      (step.type === 'call' && step.mode === 'sync' ? definitions[step.runbook] : step).steps?.some(isGated);
    play(
      ({ run, entry }) => {
        for (const change of entry.changes) {
          if (change.type !== 'step_started') continue;
          const { step, siblings, isCleanup } = placeIn(run, change.step);
          if (!isCleanup) expect(siblings.slice(0, siblings.indexOf(step)).filter(isGated)).toEqual([]);
        }
        if (run.status === 'completed' && !run.header.parent?.branch)
          expect(definitions[run.header.runbook].steps.filter(isGated)).toEqual([]);
      },
      { allows: (action, who) => who !== lead || !['approve', 'skip', 'skip_item'].includes(action) },
    );
    runOut(world);
  }, NO_DETOURS);
});

test('no skip by hand leaves an unskippable step undone, in a callee either', () => {
  always(({ world, definitions, placeIn, play }) => {
    const below = (step) => (step.type === 'call' ? definitions[step.runbook].steps : innerSteps(step));
    const holdsUnskippable = (step) => step.skippable === false || below(step).some(holdsUnskippable);
    const isLeftUndone = (run: RunState, step) => {
      const { status, starts } = stateOf(run, step);
      if (status === 'completed' || stateOf(run, step).skipReason?.match(/person|item/)) return false;
      if (starts === 0 || step.skippable === false) return holdsUnskippable(step);
      const holder =
        step.type === 'call'
          ? world.runs().find(({ header }) => header.id === childrenOf(run, step)[0]?.id)
          : run;
      const hasItemsLeft = step.type === 'for_each' && roundsOf(run, step) < step.items.length;
      if (!holder || hasItemsLeft) return holdsUnskippable(step);
      return below(step).some((inner) => isLeftUndone(holder, inner));
    };
    const roundsOf = (run: RunState, { name }) =>
      1 +
      (world
        .journal(run.header.id)
        .flatMap(({ changes }) => changes)
        .filter((change) => change.type === 'round_started')
        .findLast(({ step }) => step === name)?.round ?? -1);

    const before = new Map<string, RunState>();
    play(({ run, entry }) => {
      for (const change of entry.changes) {
        if (change.type !== 'acted' || !change.action.startsWith('skip')) continue;
        const { step, siblings } = placeIn(run, change.step!);
        const skipped = change.action === 'skip' ? [step] : siblings.slice(siblings.indexOf(step));
        expect(skipped.filter((one) => isLeftUndone(before.get(run.header.id)!, one))).toEqual([]);
      }
      before.set(run.header.id, run);
    });
  }, CALL_CHAINS);
});
