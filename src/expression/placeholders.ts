import { own } from '../core/json.ts';

export type Placeholders = Readonly<Record<string, string>>;

// `${item}` belongs to the shell, and `{{item}}` to some other template language.
const PLACEHOLDER = /(?<!\$)(?!(?<=\{)\{\w+\}\})\{(\w+)\}/g;

/** Replaces in a single pass, so a value that looks like a placeholder stays as it is. */
export function fillPlaceholders(text: string, placeholders: Placeholders): string {
  return text.replace(PLACEHOLDER, (written, name: string) => own(placeholders, name) ?? written);
}

export function usesPlaceholder(text: string, name: string): boolean {
  return text.includes(`{${name}}`) && [...text.matchAll(PLACEHOLDER)].some((match) => match[1] === name);
}

/** The author's own text and the placeholders' values, in order. */
export function splitAtPlaceholders(
  text: string,
  placeholders: Placeholders,
): { text: string; literal: boolean }[] {
  const pieces = [];
  let from = 0;
  for (const match of text.matchAll(PLACEHOLDER)) {
    const value = own(placeholders, match[1] ?? '');
    if (value === undefined) continue;
    if (match.index > from) pieces.push({ text: text.slice(from, match.index), literal: true });
    pieces.push({ text: value, literal: false });
    from = match.index + match[0].length;
  }
  if (from < text.length) pieces.push({ text: text.slice(from), literal: true });
  return pieces;
}
