import { own } from '../core/json.ts';
import type { Definition, Definitions } from './schema/definition.ts';
import type { Inputs } from './schema/input.ts';
import type { Step } from './schema/steps.ts';
import { placedSteps, withInnerSteps } from './tree.ts';

export interface Reach {
  /** Those that it calls at any depth, whether or not they exist; never the runbook itself. */
  runbooks: string[];
  connections: string[];
  /** Whether there is an `aws` step in it or in any of them. */
  aws: boolean;
}

export function calleesOf(definition: Definition): string[] {
  const called = stepsOf(definition).flatMap((step) => (step.type === 'call' ? [step.runbook] : []));
  const onAttention = definition.on_attention?.call;
  return sortedSet(onAttention === undefined ? called : [...called, onAttention]);
}

export function connectionsOf(definition: Definition): string[] {
  return sortedSet(
    stepsOf(definition).flatMap((step) =>
      'connection' in step && step.connection
        ? (connectionChoices(step.connection, definition.inputs) ?? [])
        : [],
    ),
  );
}

/** The connections that a step's `connection` can name; undefined for a template that could name any. */
export function connectionChoices(written: string, inputs: Inputs): string[] | undefined {
  if (!written.includes('{')) return [written];
  const [, name = ''] = /^\{\{\s*inputs\.(\w+)\s*\}\}$/.exec(written) ?? [];
  const input = own(inputs, name);
  return input?.type === 'choice' ? input.choices?.map(String) : undefined;
}

export function reachOf(slug: string, definitions: Definitions): Reach {
  const slugs = new Set([slug]);
  const reached: Definition[] = [];
  // A set's iterator visits what is added meanwhile, once each, so a cycle ends by itself.
  for (const next of slugs) {
    const definition = own(definitions, next);
    if (!definition) continue;
    reached.push(definition);
    for (const callee of calleesOf(definition)) slugs.add(callee);
  }
  return {
    runbooks: [...slugs].slice(1).sort(),
    connections: sortedSet(reached.flatMap(connectionsOf)),
    aws: reached.flatMap(stepsOf).some((step) => step.type === 'aws'),
  };
}

/** Whether there is a `finally` in this runbook or in any that it calls. */
export function reachesCleanup(slug: string, definitions: Definitions): boolean {
  return [slug, ...reachOf(slug, definitions).runbooks]
    .flatMap((reached) => own(definitions, reached) ?? [])
    .some((definition) => placedSteps(definition).some(({ isCleanup }) => isCleanup));
}

export function stepsOf(definition: Definition): Step[] {
  return withInnerSteps([...definition.steps, ...definition.finally]);
}

function sortedSet(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}
