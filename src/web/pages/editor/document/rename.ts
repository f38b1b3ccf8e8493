import { isJsonObject } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { salvageDefinition } from '../../../../definition/salvage.ts';
import type { Definition } from '../../../../definition/schema/definition.ts';
import type { Step } from '../../../../definition/schema/steps.ts';
import { stepName } from '../../../../definition/schema/values.ts';
import { type Source, sourcesOf } from '../../../../definition/sources.ts';
import { placedSteps } from '../../../../definition/tree.ts';
import { valueAt } from '../../../../definition/value-at.ts';
import type { Model } from './model.ts';
import type { Path } from './path.ts';
import { withStepRenamed } from './rename-in-code.ts';

/**
 * Makes whatever names a step `from` use the name that the step at this path has now, and tells how many
 * fields that changed. Undefined, and nothing is changed, while the new name is one that it can't have.
 */
export function followRename(model: Model, stepPath: Path, from: string): number | undefined {
  let value = model.value();
  const definition = salvageDefinition(value);
  const placed = placedSteps(definition);
  const bearers = (name: string): number => placed.filter(({ step }) => step.name === name).length;
  const to = placed.find(({ path }) => formatPath(path) === formatPath(stepPath))?.step.name;
  if (to === undefined || to === 'end' || !stepName.safeParse(to).success || bearers(to) > 1)
    return undefined;
  // Those references mean something else.
  if (from === 'end' || bearers(from) > 0) return 0;

  let count = 0;
  function changed(): void {
    count += 1;
    // Through an alias, one change may have made others.
    value = model.value();
  }
  function rewrite(path: Path, change: (text: string) => string): void {
    const old = valueAt(value, path);
    if (typeof old !== 'string' && typeof old !== 'number') return;
    const text = change(String(old));
    if (text === String(old)) return;
    model.set(path, text);
    changed();
  }
  const rewriteCode = (path: Path, kind: Source['kind']): void =>
    rewrite(path, (text) => withStepRenamed({ kind, text }, from, to));

  for (const { step, path } of placed) {
    for (const field of namingFields(step))
      rewrite([...path, ...field], (name) => (name === from ? to : name));
    for (const source of sourcesOf(step)) rewriteCode([...path, ...source.path], source.kind);
  }
  for (const path of testConditions(definition)) rewriteCode(path, 'expression');
  for (const path of testMaps(definition)) {
    const map = valueAt(value, path);
    if (!isJsonObject(map) || !Object.hasOwn(map, from) || Object.hasOwn(map, to)) continue;
    model.rename(path, from, to);
    changed();
  }
  return count;
}

/** Where a step may hold another's bare name. */
function namingFields(step: Step): Path[] {
  const jump = ['on_failure', 'goto'];
  if (step.type === 'branch')
    return [jump, ['default'], ...step.cases.map((_, index) => ['cases', index, 'goto'])];
  return step.type === 'wait_until' ? [jump, ['poll']] : [jump];
}

function testConditions({ tests }: Definition): Path[] {
  return tests.flatMap(({ expect }, test) => {
    // A lone condition needs no list.
    const lone = ['tests', test, 'expect', 'that'];
    return [lone, ...[expect.that].flat().map((_, index) => [...lone, index])];
  });
}

function testMaps({ tests }: Definition): Path[] {
  return tests.flatMap((_, test) => [
    ['tests', test, 'mocks'],
    ['tests', test, 'expect', 'steps'],
  ]);
}
