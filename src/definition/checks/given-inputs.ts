import { type JsonObject, own } from '../../core/json.ts';
import { readInputValue } from '../input-value.ts';
import { givenOrDefault, inputProblem, unknownInput } from '../inputs.ts';
import type { Inputs } from '../schema/input.ts';
import { type Findings, problem } from './rule.ts';

/** Values written for a runbook's inputs. Of those in `unrendered`, only the names can be checked. */
export function* checkGivenInputs(
  inputs: Inputs,
  given: JsonObject,
  unrendered?: ReadonlySet<unknown>,
): Findings {
  for (const [name, written] of Object.entries(given)) {
    const input = own(inputs, name);
    if (!input) {
      yield problem(['inputs', name], unknownInput(name, inputs));
      continue;
    }
    const value = givenOrDefault(input, written);
    if (value === undefined || value === null || unrendered?.has(name)) continue;
    const read = readInputValue(input, value);
    if ('fault' in read) yield inputProblem(name, input, read.fault);
  }
}
