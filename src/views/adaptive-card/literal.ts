import type { JsonObject } from '../../core/json.ts';
import type { AdaptiveOptions } from './options.ts';

/** A zero-width space. */
const BREAK = '\u200B';
const NO_BREAK_SPACE = '\u00A0';
const CONTROL = /[^\P{Cc}\n\t]/gu;
/** As much as fits a fact's column on a phone. Lines break at hyphens and in Japanese by themselves. */
const LONG_WORD = /[^\s\-\u200B\u2E80-\u{10FFFF}]{20}(?=[^\s\-\p{M}])/gu;
const PART_OF_NAME = /[a-z\d]{1,12}_|[a-z\d]{13}(?=\w)/gi;
/** Even a TextRun evaluates `{{DATE(…)}}`, unless it is split between two runs. */
const INSIDE_FUNCTION = /(?<=\{)(?=\{(?:DATE|TIME)\()/i;

/** TextRuns, which render no Markdown, that show exactly this text. */
export function literalRuns(text: string, font: JsonObject, options: AdaptiveOptions): JsonObject[] {
  const printable = text.replace(CONTROL, '');
  return (options.wrapsAnywhere ? printable : printable.replace(LONG_WORD, `$&${BREAK}`))
    .split(INSIDE_FUNCTION)
    .filter(Boolean)
    .map((part) => ({ type: 'TextRun', text: part, ...font }));
}

/** Lets a name such as `target_group_arn` wrap in the narrow column of a fact's label. */
export function narrow(label: string): string {
  return label.replace(PART_OF_NAME, `$&${BREAK}`);
}

/** Hosts collapse white space, which would lose the indentation and the columns of output. */
export function keepSpacing(text: string): string {
  return text
    .replaceAll('\t', '    ')
    .replace(/^ +| {2,}/gm, (spaces) =>
      `${NO_BREAK_SPACE.repeat(spaces.length - 1)} `.replace(/^ /, NO_BREAK_SPACE),
    );
}

/** For labels, choices and titles, which can't be TextRuns, and which some hosts read as Markdown. */
export function inert(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replaceAll('*', '∗')
    .replaceAll('`', 'ˋ')
    .replace(/(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '＿')
    .replace(/[<\\]|\](?=[([:])|\{(?=\{)|~(?=~)|&(?=#?\w+;)/g, `$&${BREAK}`)
    .replace(/^(?= ?(?:[#>+-]|\d+[.)] ))/, BREAK);
}

/** Text that was copied from a card, as it was before the card showed it. */
export function withoutLayout(text: string): string {
  return text.replaceAll(BREAK, '').replaceAll(NO_BREAK_SPACE, ' ');
}
