import type { Definition } from './schema/definition.ts';
import type { Step } from './schema/steps.ts';

type Path = readonly (string | number)[];

/** A step, and where it stands in its runbook. */
export interface PlacedStep {
  step: Step;
  path: Path;
  /** The list that holds it, within which it may jump. */
  siblings: readonly Step[];
  parent?: Step;
  /** Whether it is in a `finally`, at any depth. */
  isCleanup: boolean;
}

const placesByDefinition = new WeakMap<Definition, ReadonlyMap<string, PlacedStep>>();

/** Every step, inner ones too, in the order in which they are written. */
export function placedSteps(definition: Definition): PlacedStep[] {
  const place = (siblings: readonly Step[], at: Path, parent?: Step): PlacedStep[] =>
    siblings.flatMap((step, index) => {
      const path = [...at, index];
      const inner = innerLists(step).flatMap((list) => place(list.steps, [...path, ...list.path], step));
      return [{ step, path, siblings, parent, isCleanup: path.includes('finally') }, ...inner];
    });
  return [...place(definition.steps, ['steps']), ...place(definition.finally, ['finally'])];
}

export function placesByName(definition: Definition): ReadonlyMap<string, PlacedStep> {
  let places = placesByDefinition.get(definition);
  if (!places) {
    places = new Map(placedSteps(definition).map((placed) => [placed.step.name, placed]));
    placesByDefinition.set(definition, places);
  }
  return places;
}

export function innerSteps(step: Step): Step[] {
  const lists = innerLists(step);
  return lists.length === 0 ? [] : lists.flatMap((list) => withInnerSteps(list.steps));
}

export function withInnerSteps(steps: readonly Step[]): Step[] {
  const all: Step[] = [];
  for (const step of steps) all.push(step, ...innerSteps(step));
  return all;
}

/** How many times these steps can run in one pass, automatic retries included. */
export function executionsOf(steps: readonly Step[]): number {
  return steps.reduce((sum, step) => sum + 1 + automaticRetries(step), 0);
}

/** An `aws` step is never tried again by itself, whatever it says. */
export function automaticRetries(step: Step): number {
  return 'retries' in step && step.type !== 'aws' ? step.retries : 0;
}

function innerLists(step: Step): { path: Path; steps: readonly Step[] }[] {
  switch (step.type) {
    case 'retry_loop':
      return [{ path: ['steps'], steps: step.steps }];
    case 'for_each':
      return [
        { path: ['steps'], steps: step.steps },
        { path: ['finally'], steps: step.finally },
      ];
    case 'parallel':
      return step.branches.map(({ steps }, index) => ({ path: ['branches', index, 'steps'], steps }));
    default:
      return [];
  }
}
