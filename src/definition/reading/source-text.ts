import type { LineCounter } from 'yaml';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { listed } from '../listed.ts';

export interface SourceText {
  text: string;
  lines: LineCounter;
  /** Whether it opens as JSON does: with a bracket, and then a quoted text. */
  isJson: boolean;
}

export function problemAt({ lines }: SourceText, offset: number, problem: Problem): Problem {
  const { line, col } = lines.linePos(offset);
  return { ...problem, line, column: col };
}

export function unreadable(problems: readonly Problem[]): Refusal {
  return new Refusal('invalid', msg('definition.unreadable'), listed(problems));
}

export function refuseAt(source: SourceText, offset: number, message: Message): never {
  throw unreadable([problemAt(source, offset, { path: [], message })]);
}
