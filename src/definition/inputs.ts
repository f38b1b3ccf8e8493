import { type Json, type JsonObject, own } from '../core/json.ts';
import type { Problem } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { readInputValue } from './input-value.ts';
import { LIMITS } from './limits.ts';
import { joined, quoted, summarized, withHint } from './listed.ts';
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
  const problems: Problem[] = [];
  const values = new Map<string, Json>();
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(inputs, name));
  for (const name of [...unknown, ...Object.keys(inputs)]) {
    const read = readInput(inputs, name, own(given, name));
    if ('problem' in read) problems.push(read.problem);
    else values.set(name, read.value);
  }
  refuse(problems);
  return Object.fromEntries(values);
}

/** One input's value, from what was given or its default. */
export function readInput(
  inputs: Inputs,
  name: string,
  given: Json | undefined,
): { value: Json } | { problem: Problem } {
  const input = own(inputs, name);
  if (!input) return { problem: { path: ['inputs', name], message: unknownInput(name, inputs) } };
  const value = givenOrDefault(input, given);
  // A default of null makes an input optional, whatever its type.
  if (value === null) return { value };
  const read = value === undefined ? { fault: msg('definition.inputMissing') } : readInputValue(input, value);
  return 'fault' in read ? { problem: inputProblem(name, input, read.fault) } : read;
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

function inputProblem(name: string, { type }: Input, problem: Message): Problem {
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

function refuse(problems: readonly Problem[]): void {
  if (problems.length > 0) throw summarized(problems);
}
