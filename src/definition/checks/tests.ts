import type { Definition } from '../schema/definition.ts';
import { checkGivenInputs } from './given-inputs.ts';
import { repeatedNames } from './names.ts';
import { type Findings, problem, type Subject, under, unknownStep } from './rule.ts';

export function* checkTests(subject: Subject): Findings {
  const { tests } = subject.definition;
  yield* repeatedNames(tests.map(({ name }, index) => ({ name, path: ['tests', index] })));
  for (const [index, test] of tests.entries()) yield* under(['tests', index], checkTest(test, subject));
}

function* checkTest(test: Definition['tests'][number], { definition, byName, isDamaged }: Subject): Findings {
  const named = [
    ...Object.keys(test.mocks).map((name) => ({ name, path: ['mocks', name] })),
    ...Object.keys(test.expect.steps).map((name) => ({ name, path: ['expect', 'steps', name] })),
  ];
  for (const { name, path } of named) {
    if (!byName.has(name)) yield problem(path, unknownStep(name, byName.keys()));
  }
  if (!isDamaged(['inputs'])) yield* checkGivenInputs(definition.inputs, test.inputs);
}
