import type { Step } from '../definition/schema/steps.ts';
import { referencesOf, sourcesOf } from '../definition/sources.ts';
import { placesByName } from '../definition/tree.ts';
import { definitionOf, type PinnedRun, placeOf } from './plan.ts';

const readsByStep = new WeakMap<Step, readonly string[]>();

/** The steps whose outputs this step's expressions can read: all of them, unless each is named outright. */
export function stepsReadBy(pinned: PinnedRun, step: Step): readonly string[] {
  let names = readsByStep.get(step);
  if (!names) {
    const places = placesByName(definitionOf(pinned));
    const readers = step.type === 'wait_until' ? [step, placeOf(pinned, step.poll).step] : [step];
    const named = readers
      .flatMap(sourcesOf)
      .flatMap(referencesOf)
      .flatMap(({ path: [root, name = ''] }) => (root === 'steps' ? [name] : []));
    names = named.every((name) => places.has(name)) ? [...new Set(named)] : [...places.keys()];
    readsByStep.set(step, names);
  }
  return names;
}
