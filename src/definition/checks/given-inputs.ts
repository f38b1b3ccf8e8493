import { type JsonObject, own } from '../../core/json.ts';
import { missingInputs, readInput } from '../inputs.ts';
import type { Inputs } from '../schema/input.ts';
import type { Findings } from './rule.ts';

/** Values written for a runbook's inputs, and those left out. Of the `unrendered`, only the names can be checked. */
export function* checkGivenInputs(
  inputs: Inputs,
  given: JsonObject,
  unrendered?: ReadonlySet<unknown>,
): Findings {
  for (const name of new Set([...Object.keys(given), ...missingInputs(inputs, given)])) {
    if (unrendered?.has(name) && Object.hasOwn(inputs, name)) continue;
    const read = readInput(inputs, name, own(given, name));
    if ('problem' in read) yield read.problem;
  }
}
