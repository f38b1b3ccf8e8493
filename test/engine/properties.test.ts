import fc from 'fast-check';
import { expect, test } from 'vitest';
import { automaticRetries, placesByName } from '../../src/definition/tree.ts';
import type { Decision } from '../../src/engine/decide.ts';
import type { RunEvent } from '../../src/engine/events.ts';
import { isFinal, nextDeadline, type RunState, stateOf } from '../../src/engine/run-state.ts';
import { createWorld, type World } from '../../src/simulation/world.ts';
import { play, randomMoves, runOut, search, settle } from './random-play.ts';
import { definitionsOf, randomRunbooks } from './random-runbooks.ts';
import { actOf, editor, lead, refusalOf, withoutUndefined } from './support.ts';

interface Game {
  world: World;
  definitions;
  /** Plays the random moves, showing each decision to `observe`. */
  play(observe?: (decision: Required<Decision>, stored: RunState, event: RunEvent) => void, allows?): void;
}

function always(check: (game: Game) => void, detours = true) {
  const settings = fc.record({
    capacity: fc.constantFrom(undefined, undefined, 1),
    mode: fc.constantFrom('live', 'live', 'live', detours ? 'test' : 'live'),
  });
  const property = fc.property(
    fc.noBias(randomRunbooks(detours)),
    fc.noBias(randomMoves),
    settings,
    (drafts, moves, { capacity, mode }) => {
      const definitions = definitionsOf(drafts);
      let observer: Parameters<Game['play']>[0];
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
        play(observe, allows) {
          observer = observe;
          play(world, moves, allows);
        },
      });
    },
  );
  fc.assert(property, search(150));
}

const placeIn = (definitions, run: RunState, name: string) =>
  placesByName(definitions[run.header.runbook]).get(name)!;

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
    // Clean-up may start further asynchronous runs, but only three levels deep.
    for (let level = 0; level <= 4; level++) {
      for (const { header } of open().filter(({ header }) => header.thread.id === header.id))
        refusalOf(() => world.submit(header.id, actOf('cancel', lead, { abandon: false })));
      runOut(world);
    }
    expect(open().map(({ header }) => header.id)).toEqual([]);
  });
});

test('no limit is ever passed, even when everything fails', () => {
  always(({ world, definitions, play }) => {
    play(({ run }) => {
      for (const [name, state] of run.steps) {
        const { step } = placeIn(definitions, run, name);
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
  always(({ world, definitions, play }) => {
    const isGated = (step) =>
      step.type === 'approval' ||
      (step.type === 'call' && step.mode === 'sync' ? definitions[step.runbook] : step).steps?.some(isGated);
    play(
      ({ run, entry }) => {
        for (const change of entry.changes) {
          if (change.type !== 'step_started') continue;
          const { step, siblings, isCleanup } = placeIn(definitions, run, change.step);
          if (!isCleanup) expect(siblings.slice(0, siblings.indexOf(step)).filter(isGated)).toEqual([]);
        }
        if (run.status === 'completed' && !run.header.parent?.branch)
          expect(definitions[run.header.runbook].steps.filter(isGated)).toEqual([]);
      },
      (action, who) => who !== lead || !['approve', 'skip', 'skip_item'].includes(action),
    );
    runOut(world);
  }, false);
});

const isUnsafe = ({ idempotent, instance, method, action }: any) =>
  !idempotent && (instance || method === 'POST' || action?.includes('Reboot'));

test('an unsafe request whose outcome is unknown is never repeated without a person', () => {
  always(({ world, definitions, play }) => {
    /** The same work: this step, for the same items, reached through the same calls. */
    const workOf = (run: RunState, name: string): string => {
      const { id, parent } = run.header;
      const loop = placeIn(definitions, run, name).parent;
      const here = loop?.type === 'for_each' ? `${name}[${stateOf(run, loop).loop?.round}]` : name;
      if (!parent || parent.kind === 'async') return `${id}/${here}`;
      const caller = world.run(parent.id);
      return `${workOf(caller, caller.children.find((child) => child.id === id)!.step!)}/${here}`;
    };
    const inFlight = new Map<string, { ticket: number; work: string }>();
    const inDoubt = new Set<string>();
    play(({ run }, _, event) => {
      const { request, header } = run;
      if (event.type === 'act' && ['retry', 'skip', 'skip_item'].includes(event.action))
        for (const work of inDoubt) if (work.startsWith(`${header.thread.id}/`)) inDoubt.delete(work);

      const before = inFlight.get(header.id);
      if (request && request.ticket === before?.ticket) return;
      const step = request && placeIn(definitions, run, request.step).step;
      // A command that is taken over is looked for, not sent again.
      const isReattached = request?.ticket !== request?.firstTicket && step && 'instance' in step;
      const isLost =
        event.type === 'sender_lost' || (event.type === 'outcome' && event.outcome.kind === 'unknown');
      if (isLost && event.ticket === before?.ticket && !isReattached) inDoubt.add(before.work);

      inFlight.delete(header.id);
      if (!request || request.rehearsal || !isUnsafe(step)) return;
      const work = workOf(run, request.step);
      expect([...inDoubt]).not.toContain(work);
      inFlight.set(header.id, { ticket: request.ticket, work });
    });
    runOut(world);
  });
});
