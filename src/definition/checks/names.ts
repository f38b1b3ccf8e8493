import { formatPath } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';
import { type Finding, type Findings, ofType, type Path, problem, type Subject, warning } from './rule.ts';

export function checkStepCount({ places }: Subject): Finding | undefined {
  const firstTooMany = places[LIMITS.steps];
  const message = msg('definition.tooManySteps', { size: places.length, limit: LIMITS.steps });
  return firstTooMany && problem(firstTooMany.path, message);
}

export function* checkNames(subject: Subject): Findings {
  const { definition, context, places } = subject;
  if (definition.slug && context.slug && definition.slug !== context.slug) {
    yield problem(['slug'], msg('definition.slugDiffers', { written: definition.slug, slug: context.slug }));
  }
  yield* repeatedNames(places.map(({ step, path }) => ({ name: step.name, path })));
  for (const { step, path } of places) {
    if (step.name === 'end') yield problem([...path, 'name'], msg('definition.nameEnd'));
    if (step.name.includes('-'))
      yield warning([...path, 'name'], msg('definition.nameHyphen', { name: step.name }));
  }
  for (const { step, path } of ofType(subject, 'parallel')) {
    yield* repeatedNames(
      step.branches.map(({ name }, index) => ({ name, path: [...path, 'branches', index] })),
    );
  }
}

export function* repeatedNames(named: readonly { name: string; path: Path }[]): Findings {
  const firsts = new Map<string, Path>();
  for (const { name, path } of named) {
    const first = firsts.get(name);
    if (first)
      yield problem([...path, 'name'], msg('definition.nameTaken', { name, place: formatPath(first) }));
    else if (name) firsts.set(name, path);
  }
}
