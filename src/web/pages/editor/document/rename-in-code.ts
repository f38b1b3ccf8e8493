import { VALUE_NAME } from '../../../../definition/schema/values.ts';
import type { Source } from '../../../../definition/sources.ts';
import { ExpressionError } from '../../../../expression/index.ts';
import { Tokens } from '../../../../expression/syntax/tokens.ts';

type Code = Pick<Source, 'kind' | 'text'>;

interface Word {
  type: string;
  value: string;
  end: number;
}

/** Changes `steps.from` and `steps['from']`, but no such words in a string, a comment or a template's own text. */
export function withStepRenamed(code: Code, from: string, to: string): string {
  let { text } = code;
  if (!text.includes(from)) return text;
  const words = wordsOf(code);
  for (const [at, { type, value, end }] of [...words.entries()].reverse()) {
    if (type !== 'symbol' || value !== 'steps' || words[at - 1]?.value === '.') continue;
    const [mark, name] = words.slice(at + 1, at + 3);
    const isKey = mark?.value === '[' && name?.type === 'string' && name.value.slice(1, -1) === from;
    if (isKey) text = text.slice(0, name.end - 1 - from.length) + to + text.slice(name.end - 1);
    // After a dot, a hyphen would read as minus.
    else if (mark?.value === '.' && name?.value === from)
      text = text.slice(0, end) + (VALUE_NAME.test(to) ? `.${to}` : `['${to}']`) + text.slice(name.end);
  }
  return text;
}

/** As far as they can be read: a draft's code may be unfinished. */
function wordsOf({ kind, text }: Code): Word[] {
  const tokens = new Tokens(text, kind === 'expression' && !text.trimStart().startsWith('{{'));
  const words: Word[] = [];
  try {
    for (let token = tokens.nextToken(); token; token = tokens.nextToken())
      words.push({ type: token.type, value: token.value, end: tokens.index });
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
  }
  return words;
}
