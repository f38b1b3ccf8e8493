import { isJsonObject, type JsonObject } from '../../core/json.ts';
import { msg } from '../../text/message.ts';
import type { Step, StepType } from '../schema/steps.ts';
import { type Findings, problem, type Subject, under } from './rule.ts';

/** The field that someone who mocks `status` most likely means. */
const INSTEAD_OF_STATUS: Partial<Record<StepType, string>> = {
  http: 'status_code',
  wait_until: 'status_code',
  command: 'exit_code',
  script: 'exit_code',
  approval: 'decision',
};

export function* checkMocks({ definition, places, byName }: Subject): Findings {
  for (const { step, path } of places) {
    if (step.mock) yield* under([...path, 'mock'], checkMock(step, step.mock));
  }
  for (const [index, { mocks }] of definition.tests.entries()) {
    for (const [name, written] of Object.entries(mocks)) {
      const step = byName.get(name)?.step;
      if (step) yield* under(['tests', index, 'mocks', name], checkMock(step, written));
    }
  }
}

function* checkMock(step: Step, mock: JsonObject | JsonObject[]): Findings {
  // A call's mock holds its callee's variables, which may have any name.
  if (step.type === 'call') return;
  if (Array.isArray(mock)) {
    for (const [index, each] of mock.entries()) yield* under([index], checkMock(step, each));
    return;
  }
  const mends = { status: INSTEAD_OF_STATUS[step.type] ?? 'fail', error: 'fail' };
  for (const [field, instead] of Object.entries(mends)) {
    if (isJsonObject(mock) && field in mock)
      yield problem([field], msg('definition.mockSetsEnding', { field, instead }));
  }
}
