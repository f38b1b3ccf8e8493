import { Refusal } from '../../core/refusal.ts';
import { sentences, withHint } from '../../definition/listed.ts';
import type { RunMode } from '../../engine/header.ts';
import type { ActionName } from '../../engine/step-state.ts';
import { type Message, msg } from '../../text/message.ts';
import { type Assignment, readArguments } from './arguments.ts';
import { beginsWithCount, isQuestion } from './doubts.ts';
import { readQuoted } from './quotes.ts';
import { asTyped, echo, folded, mistake, splitWord } from './typed.ts';

export const LONGEST_COMMAND = 40_000;

const FLAGS = ['--live', '--test'];
const RUN_NUMBER = /^(?:([^/]+)\/)?(#?)(\d{1,15})$/;
const THE_ITEM = /^(?:(?:this|the)\s+)?item[.,:]?(?:\s+|$)/i;
const ASKS_FOR_HELP = /^(?:\?|help|-+[a-z][a-z-]*)$/;
/** What people type for an act. By spelling alone, "stop" is nearest to "skip", which does the opposite. */
const EVERYDAY_WORDS = Object.entries({
  cancel: ['stop', 'abort', 'kill', 'halt', 'quit'],
  approve: ['yes', 'ok', 'okay', 'lgtm', 'go'],
  reject: ['no', 'deny', 'decline'],
  retry: ['again', 'resume', 'rerun'],
});

/** `42`, `#42`, or `payments/#42` for a run of another project. */
export interface RunNumber {
  project?: string;
  number: number;
}

export type Command =
  /** With a mode, it starts at once. */
  | { word: 'run'; runbook?: string; assignments: Assignment[]; mode?: RunMode }
  | { word: 'act'; action: Exclude<ActionName, 'answer'>; run?: RunNumber; comment?: string }
  | { word: 'answer'; run?: RunNumber; assignments: Assignment[] }
  | { word: 'status' | 'logs'; run?: RunNumber; step?: string }
  | { word: 'timeline'; run?: RunNumber }
  | { word: 'show' | 'history'; runbook: string }
  | { word: 'list'; query: string }
  | { word: 'login' | 'whoami' | 'help' }
  | { word: 'mistake'; reason: Message };

type Reader = (rest: string, isInThread: boolean) => Command;

const READERS = new Map<string, Reader>([
  ['run', (rest) => readStart(rest, [])],
  ['test', (rest) => readStart(rest, ['--test'])],
  ['approve', readAct('approve')],
  ['reject', readAct('reject')],
  ['retry', readAct('retry')],
  ['skip', readSkip],
  ['skip-item', readAct('skip_item')],
  ['cancel', readAct('cancel')],
  ['answer', readAnswer],
  ['status', (rest) => ({ word: 'status', run: readOnlyRun(rest) })],
  ['logs', readLogs],
  ['timeline', (rest) => ({ word: 'timeline', run: readOnlyRun(rest) })],
  ['history', (rest) => ({ word: 'history', runbook: readRunbook(rest, 'history') })],
  ['show', (rest) => ({ word: 'show', runbook: readRunbook(rest, 'show') })],
  ['list', (rest) => ({ word: 'list', query: unquoted(rest) })],
  ['login', () => ({ word: 'login' })],
  ['whoami', () => ({ word: 'whoami' })],
  ['help', () => ({ word: 'help' })],
]);

/** What a person meant. In a run's thread, a number without `#` begins the comment. */
export function parseCommand(text: string, isInThread: boolean): Command {
  if (text.length > LONGEST_COMMAND)
    return { word: 'mistake', reason: msg('chat.tooLong', { limit: LONGEST_COMMAND }) };
  try {
    const typed = asTyped(text);
    const [first, afterFirst] = splitWord(typed);
    const [word, rest] = splitWord(folded(first) === '/runbook' ? afterFirst : typed);
    const command = readerOf(folded(word) || 'run')(rest, isInThread);
    if (onlyAsks(command, typed)) throw mistake(msg('chat.onlyAsked'));
    return command;
  } catch (error) {
    if (error instanceof Refusal) return { word: 'mistake', reason: error.reason };
    throw error;
  }
}

function readerOf(word: string): Reader {
  const reader = READERS.get(word === '?' ? 'help' : word);
  if (reader) return reader;
  const problem = msg('chat.unknownWord', { word: echo(word) });
  const [meant] = EVERYDAY_WORDS.find(([, words]) => words.includes(word)) ?? [];
  if (meant) throw mistake(sentences(problem, msg('chat.wordMeant', { word: meant })));
  throw mistake(withHint(problem, word, [...READERS.keys()], msg('chat.tryHelp')));
}

/** `retry?` and `skip --help` are no orders. A cancel needs no such care, as it is confirmed. */
function onlyAsks(command: Command, typed: string): boolean {
  if (command.word === 'answer') return command.assignments.length === 0 && isQuestion(typed);
  if (command.word !== 'act' || command.action === 'cancel') return false;
  const { action, comment = '' } = command;
  // A rejection's reason is often a question.
  return (
    ASKS_FOR_HELP.test(folded(comment)) ||
    isQuestion(action === 'reject' ? typed.replace(comment, '') : typed)
  );
}

function readStart(text: string, implied: string[]): Command {
  const { words, assignments, flags } = readArguments(text);
  const unknown = flags.find((flag) => !FLAGS.includes(flag));
  if (unknown !== undefined) {
    const problem = msg('chat.unknownFlag', { flag: echo(unknown) });
    throw mistake(withHint(problem, unknown, FLAGS, msg('chat.flagsKnown')));
  }
  const [isLive, isTest] = FLAGS.map((flag) => [...implied, ...flags].includes(flag));
  if (isLive && isTest) throw mistake(msg('chat.testIsNeverLive'));
  if (words.length === 0 && assignments.length > 0) throw mistake(msg('chat.whichRunbook', { word: 'run' }));
  const mode = isLive ? 'live' : isTest ? 'test' : undefined;
  return { word: 'run', runbook: words.join(' ') || undefined, assignments, mode };
}

function readAct(action: Exclude<ActionName, 'answer'>): Reader {
  return (text, isInThread) => {
    const [run, rest] = readRunNumber(text, isInThread || beginsWithCount(text));
    return { word: 'act', action, run, comment: unquoted(rest).replace(/^[.。．]$/, '') || undefined };
  };
}

function readSkip(text: string, isInThread: boolean): Command {
  if (THE_ITEM.test(text)) return readAct('skip_item')(text.replace(THE_ITEM, ''), isInThread);
  const [run, rest] = readRunNumber(text, isInThread);
  if (rest !== '' && rest.replace(THE_ITEM, '') === '') return { word: 'act', action: 'skip_item', run };
  return readAct('skip')(text, isInThread);
}

function readAnswer(text: string, isInThread: boolean): Command {
  const [run, rest] = readRunNumber(text, isInThread);
  const { words, assignments, flags } = readArguments(rest);
  const [stray] = [...words, ...flags];
  if (stray !== undefined) throw mistake(msg('chat.unnamedAnswer', { word: echo(stray) }));
  return { word: 'answer', run, assignments };
}

function readOnlyRun(text: string): RunNumber | undefined {
  const [run, rest] = readRunNumber(text, false);
  if (!run && rest !== '') throw notARun(rest);
  return run;
}

function readLogs(text: string): Command {
  const [run, rest] = readRunNumber(text, false);
  return { word: 'logs', run, step: unquoted(rest) || undefined };
}

function readRunbook(text: string, word: string): string {
  if (text === '') throw mistake(msg('chat.whichRunbook', { word }));
  return unquoted(text);
}

function readRunNumber(text: string, needsHash: boolean): [run: RunNumber | undefined, rest: string] {
  const [word, rest] = splitWord(text.replace(/^[#＃]\s+(?=\p{Nd})/u, '#'));
  const [, project, hash, digits] = RUN_NUMBER.exec(folded(word)) ?? [];
  if (digits !== undefined && (hash || !needsHash)) return [{ project, number: Number(digits) }, rest];
  // Taken for a comment, a mistyped number would send the act to the thread's own run.
  if (/^#\d/.test(folded(word))) throw notARun(word);
  return [undefined, text];
}

function notARun(word: string): Refusal {
  return mistake(msg('chat.notARunNumber', { word: echo(word) }));
}

function unquoted(text: string): string {
  const quoted = readQuoted(text);
  return quoted?.rest === '' ? quoted.value : text;
}
