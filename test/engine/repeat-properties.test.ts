import { expect, test } from 'vitest';
import { LIMITS } from '../../src/definition/limits.ts';
import { childrenOf, type RunState, stateOf } from '../../src/engine/run-state.ts';
import type { Outcome } from '../../src/engine/task.ts';
import type { PendingTask } from '../../src/simulation/world.ts';
import { ANYTHING, always, CALL_CHAINS, FLEETS, type Game } from './random-game.ts';
import { runOut } from './random-play.ts';
import { english } from './support.ts';

const isUnsafe = ({ idempotent, instance, targets, method, action }: any) =>
  !idempotent && (instance || targets || method === 'POST' || action?.includes('Reboot'));

/** The same work: this step, for the same items, reached through the same calls. */
function workOf(game: Game, run: RunState, name: string): string {
  const { id, parent } = run.header;
  const loop = game.placeIn(run, name).parent;
  const here = loop?.type === 'for_each' ? `${name}[${stateOf(run, loop).loop?.round}]` : name;
  if (!parent || parent.kind === 'async') return `${id}/${here}`;
  const caller = game.world.run(parent.id);
  return `${workOf(game, caller, caller.children.find((child) => child.id === id)!.step!)}/${here}`;
}

test.each([
  ['any runbook', ANYTHING],
  ['a chain of calls', CALL_CHAINS],
])(
  'in %s, an unsafe request that is in flight or in doubt is never repeated without a person',
  (_, setting) => {
    always((game) => {
      const inFlight = new Map<string, { ticket: number; step: string; work: string }>();
      /** By work, the run that sent it. */
      const inDoubt = new Map<string, string>();
      game.play(({ run }, _, event) => {
        const { request, header } = run;
        if (event.type === 'act' && ['retry', 'skip', 'skip_item'].includes(event.action))
          for (const work of inDoubt.keys())
            if (work.startsWith(`${header.thread.id}/`)) inDoubt.delete(work);

        const before = inFlight.get(header.id);
        if (request && request.ticket === before?.ticket) return;
        const step = request && game.placeIn(run, request.step).step;
        if (before) {
          // A command that is taken over is looked for, not sent again.
          const isReattached = request?.ticket !== request?.firstTicket && step?.type.match(/command|script/);
          const isLost =
            event.type === 'sender_lost' ||
            (event.type === 'outcome' && ['unknown', 'stopped'].includes(event.outcome.kind));
          const isSettled = isReattached || (!isLost && !stateOf(run, before.step).aftermath);
          if (isSettled && inDoubt.get(before.work) === header.id) inDoubt.delete(before.work);
          inFlight.delete(header.id);
        }

        if (!request || request.rehearsal || !isUnsafe(step)) return;
        const work = workOf(game, run, request.step);
        expect([...inDoubt.keys()]).not.toContain(work);
        inDoubt.set(work, header.id);
        inFlight.set(header.id, { ticket: request.ticket, step: request.step, work });
      });
      runOut(game.world);
    }, setting);
  },
);

test('a run that pauses at a call warns of whatever is in doubt below it', () => {
  always(({ world, placeIn, play }) => {
    const holdsDoubt = (run: RunState, name: string): boolean => {
      const callee = world.runs().find(({ header }) => header.id === childrenOf(run, { name })[0]?.id);
      if (!callee) return false;
      const isInDoubt = ([inner, { status, cause }]) =>
        (status === 'failed' && cause === 'unknown') ||
        status === 'cancelled' ||
        (status !== 'completed' && holdsDoubt(callee, inner));
      return callee.request !== undefined || [...callee.steps].some(isInDoubt);
    };
    play(({ run }) => {
      const step = run.wait && placeIn(run, run.wait.step).step;
      if (step?.type === 'call' && holdsDoubt(run, step.name))
        expect(stateOf(run, step).aftermath).toBeDefined();
    });
  }, CALL_CHAINS);
});

const INSTANCES = ['i-1', 'i-2', 'i-3', 'i-4'];
const TOO_LARGE = 'x'.repeat(LIMITS.valueBytes);

const completedIn = (output): string[] =>
  output?.results?.filter(({ status }) => status === 'completed').map(({ instance }) => instance) ?? [];

/** As the real action does, it goes by the last output. The command works on one more instance at most. */
function fleetReply({ task }: PendingTask, drawn: Outcome, choice: number): Outcome {
  if (!('targets' in task.step) || !('output' in drawn)) return drawn;
  const done = completedIn(task.previousOutput);
  const next = INSTANCES.find((instance) => !done.includes(instance));
  const results = INSTANCES.map((instance) => ({
    instance,
    status: done.includes(instance) || instance === next ? 'completed' : 'failed',
  }));
  return { ...drawn, output: { results, ...(choice % 16 === 0 && { stdout: TOO_LARGE }) } };
}

test("where a fleet's command has worked it is not run again in that round, unless a person was told so", () => {
  always(({ placeIn, play }) => {
    /** By step, where it has worked. What the run could not keep is forgiven once a person has been warned. */
    const worked = new Map<string, { kept: string[]; lost: string[] }>();
    const sending = new Map<string, string>();
    play(
      ({ run, entry }, _, event) => {
        const { id } = run.header;
        for (const change of entry.changes) {
          if (change.type === 'steps_reset') for (const name of change.steps) worked.delete(name);
          if (
            (change.type === 'attempt_failed' || change.type === 'step_ended') &&
            event.type === 'outcome' &&
            sending.get(id) === change.step
          ) {
            sending.delete(id);
            const { kept = [], lost = [] } = worked.get(change.step) ?? {};
            const now = completedIn('output' in event.outcome && event.outcome.output);
            const isKept = ('result' in change ? change.result : change).output !== undefined;
            worked.set(change.step, isKept ? { kept: now, lost } : { kept, lost: [...lost, ...now] });
          }
          if (change.type === 'request_claimed' && 'targets' in placeIn(run, change.step).step) {
            sending.set(id, change.step);
            const { kept = [], lost = [] } = worked.get(change.step) ?? {};
            const spared = completedIn(stateOf(run, change.step).previousOutput);
            expect(spared).toEqual(expect.arrayContaining([...kept, ...lost]));
          }
        }
        if (!run.wait) return;
        // A card shows the failure of the step that waits, and every step's aftermath.
        const { cause, error } = stateOf(run, run.wait.step);
        const isTold = cause === 'unknown' || /would also run|The step ran/.test(english(error) ?? '');
        for (const [name, where] of worked) if (isTold || stateOf(run, name).aftermath) where.lost = [];
      },
      { reply: fleetReply },
    );
  }, FLEETS);
});
