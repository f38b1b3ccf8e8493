import { unsupported } from '../error.ts';
import { SPACE, substitute } from '../python/text.ts';

const WORD = new RegExp(`[^-({[<${SPACE}]+`, 'g');
// Digraphs, Georgian, and Greek with a subscript iota have a title case that JavaScript doesn't know.
const OWN_TITLE_CASE = /[\u01c4-\u01cc\u01f1-\u01f3\u10d0-\u10ff\u1f80-\u1fff]/;

export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}

export function capitalize(text: string): string {
  const [first = ''] = text;
  const upper = first.toUpperCase();
  if (upper.length > first.length || OWN_TITLE_CASE.test(first)) unsupported(`capitalize(${first})`);
  return upper + text.toLowerCase().slice(first.toLowerCase().length);
}

/** Python's `title`, which starts a word after anything but a letter: `It'S`. */
export function titleByLetters(text: string): string {
  return substitute(text, /\p{Cased}+/gu, capitalize);
}

/** Jinja2's `title`, which starts a word after a space, a hyphen or a bracket: `It's`. */
export function titleByWords(text: string): string {
  return substitute(text, WORD, (word) => {
    const [first = ''] = word;
    return first.toUpperCase() + word.slice(first.length).toLowerCase();
  });
}

export function swapCase(text: string): string {
  if (text.includes('Σ')) unsupported('swapcase(Σ)');
  return substitute(text, /\p{Uppercase}+|\p{Lowercase}+/gu, (run) =>
    isUpper(run) ? run.toLowerCase() : run.toUpperCase(),
  );
}

/** Folding is lowering, but for a few letters such as ß and ς. */
export function foldCase(text: string): string {
  const lower = text.toLowerCase();
  return /\p{Changes_When_Casefolded}/u.test(lower.normalize('NFD')) ? unsupported('casefold') : lower;
}
