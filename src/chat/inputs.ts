import { type JsonObject, own } from '../core/json.ts';
import { readInputValue } from '../definition/input-value.ts';
import { givenOrDefault, unknownInput } from '../definition/inputs.ts';
import type { Input, Inputs } from '../definition/schema/input.ts';
import { type Message, msg } from '../text/message.ts';
import type { Assignment } from './words/arguments.ts';
import { folded, mistake } from './words/typed.ts';

/** Values as a person wrote them, by the names of their inputs. */
export type Given = Record<string, string> & JsonObject;

/** Matches typed names to inputs, in any letter case. */
export function givenInWords(inputs: Inputs, assignments: readonly Assignment[]): Given {
  const given = new Map<string, string>();
  for (const [index, [typed, value]] of assignments.entries()) {
    const [name, input] = inputNamed(typed, inputs);
    if (given.has(name)) throw mistake(msg('chat.repeatedName', { name }));
    given.set(name, index === assignments.length - 1 ? withoutFullStop(input, value) : value);
  }
  return Object.fromEntries(given);
}

/** A field that is left empty gives nothing, so its default applies. */
export function givenInForm(inputs: Inputs, values: Readonly<Record<string, string>>): Given {
  const filled = Object.entries(values).filter(([name, value]) => own(inputs, name) && value.trim() !== '');
  return Object.fromEntries(filled);
}

/** By input, what is wrong with its value. It shows beside the field, so it doesn't name the input. */
export function faultsOf(inputs: Inputs, given: Given): Map<string, Message> {
  const faults = new Map<string, Message>();
  for (const [name, input] of Object.entries(inputs)) {
    const fault = faultOf(input, own(given, name));
    if (fault) faults.set(name, fault);
  }
  return faults;
}

function faultOf(input: Input, text: string | undefined): Message | undefined {
  const value = givenOrDefault(input, text);
  if (value === undefined) return msg('definition.inputMissing');
  const read = value === null ? undefined : readInputValue(input, value);
  return read && 'fault' in read ? read.fault : undefined;
}

function inputNamed(typed: string, inputs: Inputs): [string, Input] {
  const exact = own(inputs, typed);
  if (exact) return [typed, exact];
  const wanted = folded(typed).replaceAll('-', '_');
  const [match, rival] = Object.entries(inputs).filter(([name]) => folded(name) === wanted);
  if (!match || rival) throw mistake(unknownInput(typed, inputs));
  return match;
}

/** A last full stop ends the sentence only where it can't be part of the value. */
function withoutFullStop(input: Input, value: string): string {
  const bare = value.replace(/(?<=.)[.。．]$/, '');
  return bare !== value && faultOf(input, value) && !faultOf(input, bare) ? bare : value;
}
