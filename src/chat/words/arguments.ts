import { LIMITS } from '../../definition/limits.ts';
import { msg } from '../../text/message.ts';
import { isQuestion } from './doubts.ts';
import { opensQuote, type Quoted, readQuoted } from './quotes.ts';
import { echo, folded, mistake, splitWord, strayWord } from './typed.ts';

const ASSIGNMENT = /^([\p{L}\p{N}_＿][\p{L}\p{N}\p{Cf}\p{Pd}_＿]{0,99})\s*[=＝]/u;
/** Any dash that a phone makes of `--`; a Japanese keyboard gives `ー`. A lone hyphen begins a value. */
const FLAG = /^(?:[\p{Pd}−ーｰ]{2,3}|(?!-)[\p{Pd}−]|[-ーｰ](?=[lｌ][iｉ][vｖ][eｅ]))(?=[a-zａ-ｚ])/iu;
const ENDS_IN_COMMA = /[,，、]$/;
/** Room for every input that a runbook can have, its name in words, and a flag. */
const MOST_ARGUMENTS = LIMITS.inputs + 20;

export type Assignment = [name: string, value: string];

export interface Arguments {
  /** Those before the first assignment. */
  words: string[];
  assignments: Assignment[];
  /** Folded, and with two plain dashes. */
  flags: string[];
}

/** Reads `some words name=value name="a value" --flag`. */
export function readArguments(text: string): Arguments {
  const found: Arguments = { words: [], assignments: [], flags: [] };
  let rest = text;
  for (let count = 0; rest !== ''; count++) {
    if (count === MOST_ARGUMENTS) throw mistake(msg('chat.tooManyArguments', { limit: MOST_ARGUMENTS }));
    rest = readNext(rest, found);
  }
  return found;
}

function readNext(text: string, { words, assignments, flags }: Arguments): string {
  const [head, name] = ASSIGNMENT.exec(text) ?? [];
  if (FLAG.test(text)) {
    const [flag, rest] = splitWord(text);
    if (isQuestion(flag)) throw mistake(msg('chat.onlyAsked'));
    flags.push(`--${folded(flag.replace(FLAG, ''))}`);
    return rest;
  }
  if (head !== undefined && name !== undefined) {
    const { value, rest } = readValue(text.slice(head.length));
    assignments.push([name, value]);
    return rest;
  }
  const { value, rest } = readWord(text);
  if (/^[.。．]$/.test(value) && rest === '') return rest;
  if (assignments.length > 0) throw strayWord(value);
  words.push(value);
  return rest;
}

function readValue(afterEquals: string): Quoted {
  const text = afterEquals.trimStart();
  if (text !== afterEquals && beginsArgument(text)) return { value: '', rest: text };
  if (opensQuote(text)) return readWord(text);
  let [item, rest] = splitWord(text);
  // People put a space after each comma of a list.
  while (ENDS_IN_COMMA.test(item) && rest !== '' && !beginsArgument(rest)) [item, rest] = splitWord(rest);
  return { value: text.slice(0, text.length - rest.length).trimEnd(), rest };
}

function readWord(text: string): Quoted {
  if (!opensQuote(text)) {
    const [value, rest] = splitWord(text);
    return { value, rest };
  }
  const quoted = readQuoted(text);
  if (!quoted) throw mistake(msg('chat.unclosedQuote', { text: echo(text) }));
  return quoted;
}

function beginsArgument(text: string): boolean {
  return FLAG.test(text) || ASSIGNMENT.test(text);
}
