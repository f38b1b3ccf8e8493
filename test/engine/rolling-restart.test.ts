import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFinal } from '../../src/engine/run-state.ts';
import { createWorld, type PendingTask } from '../../src/simulation/world.ts';
import { pick, SUCCESS, search, settle } from './random-play.ts';
import { actOf, BOOM, refusalOf, runbook, worker } from './support.ts';

const TARGET = 'type: aws, connection: prod, params: { TargetGroupArn: web, Targets: [{ Id: "{item}" }] }';
const definitions = {
  rolling: runbook(`
    max_minutes: 60
    steps:
      - name: each_host
        type: for_each
        items: [i-0123456789abcdef0, i-0123456789abcdef1, i-0123456789abcdef2]
        steps:
          - { name: take_out, action: "elbv2:DeregisterTargets", ${TARGET} }
          - { name: restart, type: command, connection: prod, instance: "{item}", run: reboot, retries: 1 }
          - { name: healthy, type: http, url: "https://example.com/{item}", until: steps.healthy.body }
        finally:
          - { name: put_back, action: "elbv2:RegisterTargets", idempotent: true, ${TARGET} }`),
  caller: runbook('{ max_minutes: 60, steps: [{ name: roll, type: call, runbook: rolling }] }'),
};

const moves = fc.array(
  fc.constantFrom(
    'land',
    'land',
    'land',
    'land',
    'chore',
    'chore',
    'fail',
    'crash',
    'crash_after_landing',
    'retry',
    'skip_item',
    'tick',
  ),
  { maxLength: 30, size: 'max' },
);
const scenario = fc.record({
  entry: fc.constantFrom('rolling', 'caller'),
  before: moves,
  end: fc.constantFrom('cancel', 'cancel_twice', 'expire'),
  order: fc.infiniteStream(fc.nat()),
});

test('a rolling restart that is cancelled or expires at any point puts its host back', () => {
  const property = fc.property(fc.noBias(scenario), ({ entry, before, end, order }) => {
    const outOfService = new Set<unknown>();
    /** Calls to the load balancer that were sent and may yet land, whatever the run thinks of them. */
    const onTheWire = new Map<string, () => void>();
    const world = createWorld({
      definitions,
      manual: true,
      observe() {
        for (const { task, request } of world.tasks()) {
          if (task.step.type !== 'aws' || onTheWire.has(task.key)) continue;
          expect([...onTheWire.keys()], 'an earlier call has not landed').toEqual([]);
          const change = request.step === 'take_out' ? 'add' : 'delete';
          onTheWire.set(task.key, () => outOfService[change](task.scope.names.item));
        }
      },
    });
    const id = world.start({ runbook: entry });
    const arrive = ({ task }: PendingTask, lands: boolean) => {
      if (lands) onTheWire.get(task.key)?.();
      onTheWire.delete(task.key);
    };

    let crashes = 0;
    for (const move of before) {
      const [task] = world.tasks();
      const waiting = world.runs().find(({ wait }) => wait);
      if (move === 'tick') world.advanceTo(world.now() + 10_000);
      else if (move === 'retry' || move === 'skip_item')
        refusalOf(() => waiting && world.submit(waiting.header.id, actOf(move, worker)));
      else if (move === 'chore' || !task) world.chores()[0]?.();
      else if (move.startsWith('crash') && ++crashes <= 3) {
        arrive(task, move === 'crash_after_landing');
        world.crash(task);
      } else {
        const fails = move === 'fail' && task.request.step !== 'put_back';
        arrive(task, !fails);
        world.answer(task, fails ? { kind: 'failed', error: BOOM } : SUCCESS);
      }
    }

    const cancel = (more = {}) => refusalOf(() => world.submit(id, actOf('cancel', worker, more)));
    if (end === 'expire') world.advanceTo(world.now() + 3_600_000);
    else cancel();
    if (end === 'cancel_twice') cancel({ abandon: false });
    // A run that had not begun when the clock moved has its hour still to come.
    while (!isFinal(world.run(id).status)) {
      const answers = world.tasks().map((task) => () => [arrive(task, true), world.answer(task, SUCCESS)]);
      const next = pick([...world.chores(), ...answers], order.next().value);
      if (next) next();
      else world.advanceTo(world.nextDeadline() ?? expect.fail('The run hangs.'));
    }
    settle(world);
    expect([[...outOfService], onTheWire.size, world.tasks()]).toEqual([[], 0, []]);
  });
  fc.assert(property, search(500));
});
