import { RE2JS, RE2JSException } from 're2js';
import { asText, type Json } from '../core/json.ts';
import { type Message, msg } from '../text/message.ts';
import { notOneOf, sizeOf, tooBig, tooSmall, wrongType } from './complaints.ts';
import { LIMITS } from './limits.ts';
import { quoted } from './listed.ts';
import type { Input } from './schema/input.ts';

type Reading<Value = Json> = { value: Value } | { fault: Message };

const YES = ['true', 'yes', 'y', 'on', '1', 'はい'];
const NO = ['false', 'no', 'n', 'off', '0', 'いいえ'];

/** Reads one value as its input's type, and holds it to that input's rules. */
export function readInputValue(input: Input, given: Json): Reading {
  const typed = READERS[input.type](given);
  if ('fault' in typed) return typed;
  const chosen = input.choices ? choose(typed.value, input.choices) : typed;
  if ('fault' in chosen) return chosen;
  const fault = boundsFault(input, chosen.value) ?? patternFault(input, chosen.value);
  return fault ? { fault } : chosen;
}

/** RE2 matches in linear time, so no pattern can hang the server. */
export function compilePattern(pattern: string): Reading<RE2JS> {
  try {
    const value = RE2JS.compile(pattern);
    const [size, limit] = [value.programSize(), LIMITS.patternParts];
    return size > limit ? { fault: msg('definition.patternTooLarge', { size, limit }) } : { value };
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return { fault: msg('definition.badPattern', { detail: quoted(error.message) }) };
  }
}

const READERS: Record<Input['type'], (given: Json) => Reading> = {
  string: readText,
  choice: readText,
  number: readNumber,
  boolean: readBoolean,
  list: readList,
};

function readText(given: Json): Reading {
  if (typeof given === 'object') return { fault: wrongType(['string'], given) };
  return typeof given === 'number' && !isExact(given) ? inexact(given) : { value: String(given) };
}

function readNumber(given: Json): Reading {
  const text = folded(given).replace('−', '-');
  if (typeof given !== 'number' && !/^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(text)) {
    return { fault: wrongType(['number'], given) };
  }
  return isExact(Number(text)) ? { value: Number(text) } : inexact(given);
}

function readBoolean(given: Json): Reading {
  const word = folded(given);
  if (YES.includes(word) || NO.includes(word)) return { value: YES.includes(word) };
  return { fault: wrongType(['boolean'], given) };
}

function readList(given: Json): Reading {
  if (Array.isArray(given)) return { value: given };
  if (typeof given === 'object') return { fault: wrongType(['array'], given) };
  const items = String(given).split(/[,，、\n]/);
  return { value: items.map((item) => item.trim()).filter((item) => item !== '') };
}

function choose(value: Json, choices: NonNullable<Input['choices']>): Reading {
  const exact = new Map(choices.map((choice) => [String(choice), choice]));
  // Of two choices that differ only in letter case, neither is guessed.
  const loose = new Map<string, Json | undefined>();
  for (const choice of exact.values())
    loose.set(folded(choice), loose.has(folded(choice)) ? undefined : choice);
  const chosen: Json[] = [];
  for (const item of itemsOf(value)) {
    const choice = exact.get(asText(item)) ?? loose.get(folded(item));
    if (choice === undefined) return { fault: notOneOf(item, choices) };
    chosen.push(choice);
  }
  return { value: Array.isArray(value) ? chosen : (chosen[0] ?? null) };
}

function boundsFault({ min, max }: Input, value: Json): Message | undefined {
  if (min !== undefined && sizeOf(value) < min) return tooSmall(value, min);
  return max !== undefined && sizeOf(value) > max ? tooBig(value, max) : undefined;
}

function patternFault({ pattern }: Input, value: Json): Message | undefined {
  if (pattern === undefined) return undefined;
  const compiled = compilePattern(pattern);
  if ('fault' in compiled) return compiled.fault;
  const longest = Math.floor(LIMITS.patternWork / compiled.value.programSize());
  const text = itemsOf(value).map(asText).join('');
  if (sizeOf(text) > longest) return tooBig(text, longest);
  const misfit = itemsOf(value).find((item) => !compiled.value.matches(asText(item)));
  return misfit === undefined
    ? undefined
    : msg('definition.inputNoMatch', { written: quoted(misfit), pattern });
}

function isExact(value: number): boolean {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function inexact(given: Json): Reading {
  return { fault: msg('definition.numberInexact', { written: quoted(given) }) };
}

function itemsOf(value: Json): Json[] {
  return Array.isArray(value) ? value : [value];
}

function folded(value: Json): string {
  return asText(value).normalize('NFKC').trim().toLowerCase();
}
