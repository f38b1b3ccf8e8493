import { joinWithin } from '../budget.ts';
import { unsupported } from '../error.ts';
import { calculate } from '../python/arithmetic.ts';
import { dictOf, isTrue, lengthOf, textLike } from '../python/collections.ts';
import { asInt } from '../python/numbers.ts';
import { formatPercent } from '../python/percent-format.ts';
import { prettyPrint } from '../python/pretty-print.ts';
import { badValue, str } from '../python/print.ts';
import { matchesOf, SPACE, sliceText, splitLines, strip, substitute } from '../python/text.ts';
import { asText, isText, Markup, tuple, type Value } from '../python/values.ts';
import { type Builtin, type Builtins, badArguments, define, variadic } from './builtin.ts';
import { indentOf } from './encoding-filters.ts';
import { capitalize, titleByWords } from './letter-case.ts';
import { center, replace } from './text-methods.ts';
import { wrapLine } from './word-wrap.ts';

const SPACES = new RegExp(`[${SPACE}]+`, 'g');
const ENTITIES: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&#34;': '"',
  '&#39;': "'",
  '&apos;': "'",
  '&nbsp;': '\xa0',
};

export const TEXT_FILTERS: Builtins = {
  string: changing('', (text) => text),
  upper: changing('', (text) => text.toUpperCase()),
  lower: changing('', (text) => text.toLowerCase()),
  capitalize: changing('', capitalize),
  trim: changing('chars?', (text, characters = null) =>
    strip(text, characters === null ? null : asText(characters)),
  ),
  center: changing('width?', (text, width = 80) => center(text, asInt(width), ' ')),
  title: define('', (value) => titleByWords(str(value))),
  replace: define('old new count?', (value, old, added, count = null) =>
    replace(str(value), str(old), str(added), asInt(count ?? -1)),
  ),
  format: variadic((value, { positional, named }) => {
    if (positional.length > 0 && named.length > 0) badArguments('format', 'value, …');
    return formatPercent(
      isText(value) ? value : str(value),
      named.length > 0 ? dictOf(named) : tuple(positional),
    );
  }),
  pprint: define('', prettyPrint),
  wordcount: define('', (value) => matchesOf(str(value), /[\p{L}\p{N}_]+/gu).length),
  striptags: define('', (value) => stripTags(str(value))),
  indent: define('width? first? blank?', indent),
  truncate: define('length? killwords? end? leeway?', truncate),
  wordwrap: define('width? break_long_words? wrapstring? break_on_hyphens?', wordWrap),
};

/** A filter that prints its subject, changes the text, and leaves a safe text safe. */
function changing(signature: string, change: (text: string, ...args: Value[]) => string): Builtin {
  return define(signature, (value, ...args) => textLike(value, change(str(value), ...args)));
}

function indent(value: Value, width: Value = 4, first: Value = false, blank: Value = false): Value {
  if (width instanceof Markup) unsupported('indent(Markup)');
  const [margin, indentsFirst, indentsBlank] = [indentOf(width), isTrue(first), isTrue(blank)];
  const lines = [...splitLines(`${asText(value)}\n`).entries()];
  const text = joinWithin(lines, '\n', ([i, line]) =>
    (i === 0 ? indentsFirst : line || indentsBlank) ? margin + line : line,
  );
  return textLike(value, text);
}

function truncate(
  value: Value,
  length: Value = 255,
  killWords: Value = false,
  end: Value = '...',
  leeway: Value = null,
): Value {
  const [room, slack] = [asInt(length) - lengthOf(asText(end)), asInt(leeway ?? 5)];
  if (room < 0) badValue(length);
  if (slack < 0) badValue(leeway);
  if (lengthOf(value) <= asInt(length) + slack) return value;
  const kept = sliceText(asText(value), 0, room);
  const cutsWord = isTrue(killWords) || !kept.includes(' ');
  return calculate('+', textLike(value, cutsWord ? kept : kept.slice(0, kept.lastIndexOf(' '))), end);
}

function wordWrap(
  value: Value,
  width: Value = 79,
  breakLong: Value = true,
  separator: Value = null,
  breakHyphens: Value = true,
): string {
  if (separator instanceof Markup) unsupported('wordwrap(wrapstring=Markup)');
  if (asInt(width) < 1) badValue(width);
  if (typeof breakHyphens !== 'boolean') badValue(breakHyphens);
  const options = { width: asInt(width), breakLong: isTrue(breakLong), breakHyphens };
  const lineBreak = asText(separator ?? '\n');
  return joinWithin(splitLines(asText(value)), lineBreak, (line) =>
    joinWithin(wrapLine(line, options), lineBreak, String),
  );
}

function stripTags(html: string): string {
  // An opening that is never closed takes the rest, which keeps the search linear.
  const uncommented = substitute(html, /<!(?=--)(?:.*?-->|.*)/gs, (found) =>
    found.endsWith('-->') ? '' : found,
  );
  const bare = substitute(uncommented, /<[^>]*>?/g, (found) => (found.endsWith('>') ? '' : found));
  const text = substitute(strip(bare, null), SPACES, () => ' ');
  return substitute(
    text,
    /&(?:#\w+|[a-zA-Z]\w+);?/g,
    (entity) => ENTITIES[entity] ?? unsupported(`striptags(${entity.slice(0, 40)})`),
  );
}
