import { msg } from '../../text/message.ts';
import { tooBig } from '../complaints.ts';
import { compilePattern, readInputValue } from '../input-value.ts';
import { LIMITS } from '../limits.ts';
import type { Input } from '../schema/input.ts';
import type { StepOf } from '../schema/steps.ts';
import { type Findings, ofType, problem, type Subject, under } from './rule.ts';

type Field = StepOf<'ask'>['fields'][string];

const MEANINGLESS: Partial<Record<Input['type'], readonly (keyof Input)[]>> = {
  boolean: ['choices', 'pattern', 'min', 'max'],
  choice: ['min', 'max'],
};

/** The runbook's inputs, and the fields of its `ask` steps. */
export function* checkInputs(subject: Subject): Findings {
  const groups = [
    { fields: subject.definition.inputs, path: ['inputs'] },
    ...ofType(subject, 'ask').map(({ step, path }) => ({ fields: step.fields, path: [...path, 'fields'] })),
  ];
  for (const { fields, path } of groups) {
    const names = Object.keys(fields);
    if (names.length > LIMITS.inputs) {
      yield problem(path, tooBig(names, LIMITS.inputs));
      continue;
    }
    for (const [name, field] of Object.entries<Field>(fields)) {
      if (!subject.isDamaged([...path, name])) yield* under([...path, name], checkField(field));
    }
  }
}

function* checkField(field: Field): Findings {
  const faults = [...checkConstraints(field)];
  yield* faults;
  if (faults.length > 0 || field.default === undefined || field.default === null) return;
  const choices = Array.isArray(field.choices) ? field.choices : undefined;
  const read = readInputValue({ ...field, choices }, field.default);
  if ('fault' in read) yield problem(['default'], read.fault);
}

function* checkConstraints(field: Field): Findings {
  const { type, choices, pattern, min, max } = field;
  if (type === 'choice' && choices === undefined)
    yield problem(['choices'], msg('definition.choicesMissing'));
  for (const name of MEANINGLESS[type] ?? []) {
    if (field[name] !== undefined)
      yield problem([name], msg('definition.notForInputType', { field: name, type }));
  }
  if (min !== undefined && max !== undefined && min > max) {
    yield problem(['min'], msg('definition.minAboveMax', { min, max }));
  }
  const compiled = pattern === undefined ? undefined : compilePattern(pattern);
  if (compiled && 'fault' in compiled) yield problem(['pattern'], compiled.fault);
}
