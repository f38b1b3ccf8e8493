import { type JsonObject, own } from '../core/json.ts';
import type { Problem } from '../core/refusal.ts';
import type { Definition, Definitions } from '../definition/schema/definition.ts';
import type { Step } from '../definition/schema/steps.ts';
import { placeOf } from '../engine/plan.ts';
import type { Viewpoint } from '../engine/scope.ts';
import type { Message } from '../text/message.ts';

type Test = Definition['tests'][number];

/** One test while it runs. */
export interface Trial {
  slug: string;
  test: Test;
  definitions: Definitions;
  /** How often each step has been answered in the outside world's place. */
  answers: Map<Step, number>;
  /** What is wrong with the test, whatever it expects. Paths start at the test. */
  problems: Problem[];
}

/**
 * The mock for a step's next attempt, poll or round. A `wait_until` with none of its own goes on
 * with those of the step that it polls. A test's mocks name the steps of its own runbook alone.
 */
export function nextMock(trial: Trial, view: Viewpoint, name: string): JsonObject | undefined {
  const { step } = placeOf(view, name);
  const sources = step.type === 'wait_until' ? [step, placeOf(view, step.poll).step] : [step];
  const mocks = view.run.header.runbook === trial.slug ? trial.test.mocks : {};
  const source = sources.find((each) => own(mocks, each.name)) ?? sources.find(({ mock }) => mock) ?? step;
  const used = trial.answers.get(source) ?? 0;
  trial.answers.set(source, used + 1);
  if (source !== step) trial.answers.set(step, used + 1);
  const written = own(mocks, source.name) ?? source.mock;
  return Array.isArray(written) ? written[Math.min(used, written.length - 1)] : written;
}

export function complain(trial: Trial, { run }: Viewpoint, step: string, message: Message): void {
  trial.problems.push({ path: run.header.runbook === trial.slug ? ['mocks', step] : [], message });
}
