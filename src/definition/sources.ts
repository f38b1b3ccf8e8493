import { isJsonObject } from '../core/json.ts';
import { type Reference, referencesOfExpression, referencesOfTemplate } from '../expression/index.ts';
import type { Step, StepOf, StepType } from './schema/steps.ts';

/** One piece of a step that is evaluated. */
export interface Source {
  kind: 'template' | 'expression';
  path: readonly (string | number)[];
  text: string;
}

const TEMPLATED: { [Type in StepType]: readonly (keyof StepOf<Type>)[] } = {
  command: ['connection', 'instance', 'targets', 'env'],
  script: ['connection', 'instance', 'targets', 'env'],
  http: ['connection', 'url', 'query', 'headers', 'body'],
  aws: ['connection', 'params', 'region'],
  notify: ['message'],
  approval: ['message'],
  ask: ['message'],
  assert: ['message'],
  set: ['vars'],
  for_each: ['items'],
  call: ['inputs'],
  wait: [],
  branch: [],
  wait_until: [],
  retry_loop: [],
  parallel: [],
};
const EXPRESSIONS = ['if', 'until', 'that', 'collect'];

/** A step's own templates and expressions; those of its inner steps are theirs. */
export function sourcesOf(step: Step): Source[] {
  const templated: readonly string[] = TEMPLATED[step.type];
  const sources = Object.entries(step).flatMap(([field, value]) => {
    if (templated.includes(field)) return textsIn(value, 'template', [field]);
    return EXPRESSIONS.includes(field) ? textsIn(value, 'expression', [field]) : [];
  });
  if (step.type === 'branch') {
    return sources.concat(
      step.cases.flatMap(({ when }, i) => textsIn(when, 'expression', ['cases', i, 'when'])),
    );
  }
  if (step.type === 'ask') {
    const fields = Object.entries(step.fields);
    return sources.concat(
      fields.flatMap(([name, { choices }]) => textsIn(choices, 'template', ['fields', name, 'choices'])),
    );
  }
  return sources;
}

export function referencesOf({ kind, text }: Source): Reference[] {
  return kind === 'template' ? referencesOfTemplate(text) : referencesOfExpression(text);
}

/** The text that a `command` or `script` runs, which is never a template. */
export function scriptOf(step: StepOf<'command' | 'script'>): string {
  return step.type === 'command' ? step.run : step.code;
}

function textsIn(value: unknown, kind: Source['kind'], path: Source['path']): Source[] {
  if (typeof value === 'string') return [{ kind, path, text: value }];
  if (Array.isArray(value)) return value.flatMap((item, index) => textsIn(item, kind, [...path, index]));
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => textsIn(item, kind, [...path, key]));
}
