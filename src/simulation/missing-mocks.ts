import type { Problem } from '../core/refusal.ts';
import { stepsOf } from '../definition/reach.ts';
import { definitionOf } from '../engine/plan.ts';
import type { Viewpoint } from '../engine/scope.ts';
import { type Message, type MessageParam, msg } from '../text/message.ts';
import type { Trial } from './trial.ts';
import type { World } from './world.ts';

/** `steps.a.b` or `steps['a-b'].c`, as an error about an undefined name spells it. */
const OUTPUT = /^steps(?:\.(\w+)|\['([\w-]+)'\])\.?(.+)$/;

/** From the journals, as a retry, a loop or `on_failure` may have gone past the failure. */
export function missingMocks(trial: Trial, world: World): Problem[] {
  return world.runs().flatMap(({ header: { id } }) =>
    world
      .journal(id)
      .flatMap(({ changes }) => changes)
      .flatMap((change) => (change.type === 'step_ended' && change.result.error) || [])
      .flatMap((error) => mockAdvice(trial, world.view(id), error)),
  );
}

/** Which mock to add, if the error is that a mocked step's output lacks a value. */
export function mockAdvice(trial: Trial, view: Viewpoint, error: Message): Problem[] {
  const { runbook } = view.run.header;
  return undefinedNames(error).flatMap((name): Problem[] => {
    const [, plain, quoted, field = ''] = OUTPUT.exec(name) ?? [];
    const step = stepsOf(definitionOf(view)).find((each) => each.name === (plain ?? quoted));
    if (!step || !trial.answers.has(step)) return [];
    const params = { name, field, step: step.name };
    return runbook === trial.slug
      ? [{ path: ['mocks', step.name], message: msg('simulation.addMock', params) }]
      : [{ path: [], message: msg('simulation.addCalleeMock', { ...params, runbook }) }];
  });
}

function undefinedNames(part: MessageParam): string[] {
  if (typeof part !== 'object') return [];
  if (!('key' in part)) return part.flatMap(undefinedNames);
  // A callee's error names the callee's steps, and is found in its own journal.
  if (part.key === 'engine.calleeFailed') return [];
  if (part.key === 'expression.undefinedName') return [String(part.params?.name)];
  return Object.values(part.params ?? {}).flatMap(undefinedNames);
}
