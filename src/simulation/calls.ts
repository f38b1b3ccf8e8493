import { own } from '../core/json.ts';
import { reachOf, stepsOf } from '../definition/reach.ts';
import { type Definitions, definition as definitionSchema } from '../definition/schema/definition.ts';
import type { ChildReport } from '../engine/events.ts';
import { placeOf } from '../engine/plan.ts';
import { failureFrom } from '../engine/results.ts';
import type { ChildLink } from '../engine/run-state.ts';
import { scopeOf, type Viewpoint } from '../engine/scope.ts';
import { renderValue } from '../expression/index.ts';
import { msg } from '../text/message.ts';
import { mockedFailure } from './mock-shapes.ts';
import { complain, nextMock, type Trial } from './trial.ts';

/** The engine calls only a runbook that it has, with inputs that it knows, so an absent one becomes an empty one. */
export function withAbsentCallees(slug: string, definitions: Definitions): Definitions {
  return Object.fromEntries(
    [slug, ...reachOf(slug, definitions).runbooks].map((name) => {
      const copy = structuredClone(own(definitions, name)) ?? definitionSchema.parse({ name });
      for (const step of stepsOf(copy)) {
        if (step.type === 'call' && !Object.hasOwn(definitions, step.runbook)) step.inputs = {};
      }
      return [name, copy];
    }),
  );
}

/** What a `call` hears in its callee's place. Undefined lets the callee run. */
export function answerCall(trial: Trial, view: Viewpoint, link: ChildLink): ChildReport | undefined {
  const { kind, runbook, step } = link;
  if (kind === 'branch' || step === undefined) return undefined;
  const mock = nextMock(trial, view, step);
  if (!mock && Object.hasOwn(trial.definitions, runbook)) return undefined;
  if (!mock) {
    const error = msg('simulation.addCallee', { step, runbook });
    complain(trial, view, step, error);
    return { status: 'refused', error, calls: 0 };
  }
  const error = inputsFault(trial, view, step) ?? mockedFailure(mock);
  if (error) return { status: 'failed', error, calls: 0 };
  return kind === 'async' ? { status: 'started', calls: 0 } : { status: 'completed', ctx: mock, calls: 0 };
}

/** The engine has not seen the inputs for an absent callee, so they are rendered here. */
function inputsFault({ definitions }: Trial, view: Viewpoint, name: string): ChildReport['error'] {
  const { step } = placeOf({ run: view.run, definitions }, name);
  try {
    if (step.type === 'call') renderValue(step.inputs, scopeOf(view, name));
    return undefined;
  } catch (error) {
    const failure = failureFrom(error);
    if (!failure) throw error;
    return failure.error;
  }
}
