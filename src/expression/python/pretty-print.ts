import { joinWithin, nested } from '../budget.ts';
import { dictOf, entriesOf, lengthOf } from './collections.ts';
import { order } from './compare.ts';
import { repr } from './print.ts';
import { matchesOf, repeat, SPACE, splitLines } from './text.ts';
import { isDict, isList, isNumber, isText, type Value, wrongType } from './values.ts';

const WIDTH = 80;
const WORD_AND_GAP = new RegExp(`(?!$)[^${SPACE}]*[${SPACE}]*`, 'g');

/** Python's `pprint.pformat`, for JSON values. */
export function prettyPrint(value: Value): string {
  if (typeof value !== 'string' || fits(value, 0, 0)) return layOut(withSortedKeys(value), 0, 0);
  const text = layOutText(value, 1, 1);
  return text.includes('\n') ? `(${text})` : text;
}

function withSortedKeys(value: Value): Value {
  if (isList(value)) return nested(() => value.map(withSortedKeys));
  if (!isDict(value))
    return value === null || isNumber(value) || isText(value) ? value : wrongType(value, 'JSON');
  const entries = entriesOf(value).toSorted(([one], [other]) => order(one, other));
  return nested(() => dictOf(entries.map(([key, item]) => [key, withSortedKeys(item)])));
}

/** `allowance` is the room that the closing brackets after a value will take. */
function fits(value: Value, indent: number, allowance: number): boolean {
  return lengthOf(repr(value)) <= WIDTH - indent - allowance;
}

function layOut(value: Value, indent: number, allowance: number): string {
  if (fits(value, indent, allowance)) return repr(value);
  if (typeof value === 'string') return layOutText(value, indent, allowance);
  const column = (items: (readonly [label: string, item: Value])[]): string =>
    joinWithin([...items.entries()], `,\n${repeat(' ', indent + 1)}`, ([i, [label, item]]) => {
      return label + layOut(item, indent + 1 + lengthOf(label), i === items.length - 1 ? allowance + 1 : 1);
    });
  if (isList(value)) return `[${column(value.map((item) => ['', item]))}]`;
  return isDict(value)
    ? `{${column(entriesOf(value).map(([key, item]) => [`${repr(key)}: `, item]))}}`
    : repr(value);
}

function layOutText(text: string, indent: number, allowance: number): string {
  const chunks = splitLines(text, true).flatMap((line, i, lines) => {
    const reserved = i === lines.length - 1 ? allowance : 0;
    return fits(line, indent, reserved) ? [line] : breakLine(line, indent, reserved);
  });
  return joinWithin(chunks, `\n${repeat(' ', indent)}`, repr) || repr(text);
}

function breakLine(line: string, indent: number, allowance: number): string[] {
  const words = matchesOf(line, WORD_AND_GAP);
  const chunks: string[] = [];
  for (const [i, [word]] of words.entries()) {
    const longer = (chunks.at(-1) ?? '') + word;
    if (i > 0 && fits(longer, indent, i === words.length - 1 ? allowance : 0))
      chunks[chunks.length - 1] = longer;
    else chunks.push(word);
  }
  return chunks;
}
