import { type Json, type JsonObject, own } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { readInputValue } from './input-value.ts';
import { LIMITS } from './limits.ts';
import { joined, listed, quoted, sentences, withHint } from './listed.ts';
import type { Input, Inputs } from './schema/input.ts';
import { bytesOf } from './size.ts';
import { structureProblems } from './structure.ts';

/** The values that a run gets: defaults applied, and text read as each input's type. */
export function resolveInputs(inputs: Inputs, given: JsonObject): JsonObject {
  refuse(structureProblems(given).map(({ path, message }) => ({ path: ['inputs', ...path], message })));
  const size = bytesOf(JSON.stringify(given));
  if (size > LIMITS.inputBytes) {
    refuse([
      { path: ['inputs'], message: msg('definition.inputsTooLarge', { size, limit: LIMITS.inputBytes }) },
    ]);
  }
  const problems: Problem[] = Object.keys(given)
    .filter((name) => !Object.hasOwn(inputs, name))
    .map((name) => ({ path: ['inputs', name], message: unknownInput(name, inputs) }));
  const values = new Map<string, Json>();
  for (const [name, input] of Object.entries(inputs)) {
    const value = givenOrDefault(input, own(given, name));
    if (value === undefined) problems.push(inputProblem(name, input, msg('definition.inputMissing')));
    // A default of null makes an input optional, whatever its type.
    else if (value === null) values.set(name, null);
    else {
      const read = readInputValue(input, value);
      if ('fault' in read) problems.push(inputProblem(name, input, read.fault));
      else values.set(name, read.value);
    }
  }
  refuse(problems);
  return Object.fromEntries(values);
}

/** The inputs that have neither a value nor a default. */
export function missingInputs(inputs: Inputs, given: JsonObject): string[] {
  return Object.entries(inputs)
    .filter(([name, input]) => givenOrDefault(input, own(given, name)) === undefined)
    .map(([name]) => name);
}

export function unknownInput(name: string, inputs: Inputs): Message {
  const names = Object.keys(inputs);
  const problem = msg('definition.inputUnknown', { name: quoted(name) });
  return withHint(problem, name, names, msg('definition.inputsKnown', { names: joined(names) }));
}

export function inputProblem(name: string, { type }: Input, problem: Message): Problem {
  return { path: ['inputs', name], message: msg('definition.inputProblem', { name, type, problem }) };
}

/** A form sends an untouched field as empty text, which is a value only for a string or a list. */
export function givenOrDefault(
  { type, default: fallback }: Input,
  given: Json | undefined,
): Json | undefined {
  const isBlank = given === '' && type !== 'string' && type !== 'list';
  return isBlank ? fallback : (given ?? fallback);
}

/** The reason names the first few problems, for callers that show nothing else. */
function refuse(problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  const reason = problems
    .slice(0, 3)
    .map(({ message }) => message)
    .reduce(sentences);
  throw new Refusal('invalid', reason, listed(problems));
}
