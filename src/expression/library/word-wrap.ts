import { charge } from '../budget.ts';
import { strip } from '../python/text.ts';

interface WrapOptions {
  width: number;
  breakLong: boolean;
  breakHyphens: boolean;
}

// The places where Python's `textwrap` may break a line.
const GAP = '[\\t-\\r ]';
const LETTER = '[\\p{L}\\p{Nl}\\p{No}_]';
const DASH = `(?<=[\\p{L}\\p{N}_!"'&.,?])-{2,}(?=[\\p{L}\\p{N}_])`;
const HYPHEN = `-(?<=${LETTER}{2}-|${LETTER}-${LETTER}-)(?=${LETTER}-?${LETTER})`;
const BY_HYPHENS = new RegExp(`${GAP}+|${DASH}|[^\\t-\\r ]+?(?:${HYPHEN}|(?=${GAP}|$|${DASH}))`, 'gu');
const BY_GAPS = new RegExp(`${GAP}+|[^\\t-\\r ]+`, 'g');

export function wrapLine(text: string, options: WrapOptions): string[] {
  charge(text.length * 2);
  // A stack of chunks, each as its code points, with the next one on top.
  const chunks = (text.match(options.breakHyphens ? BY_HYPHENS : BY_GAPS) ?? [])
    .map((chunk) => [...chunk])
    .reverse();
  const lines: string[] = [];
  while (chunks.length > 0) {
    if (lines.length > 0 && isBlank(chunks.at(-1))) chunks.pop();
    const line = takeLine(chunks, options);
    if (isBlank(line.at(-1))) line.pop();
    if (line.length > 0) lines.push(line.flat().join(''));
  }
  return lines;
}

function takeLine(chunks: string[][], { width, breakLong, breakHyphens }: WrapOptions): string[][] {
  const line: string[][] = [];
  let room = width;
  let next = chunks.pop();
  for (; next && next.length <= room; next = chunks.pop()) {
    line.push(next);
    room -= next.length;
  }
  if (!next) return line;
  charge(next.length);
  if (next.length > width && breakLong) {
    const hyphen = breakHyphens ? next.slice(0, room).lastIndexOf('-') : -1;
    const endsAtHyphen = hyphen > 0 && next.slice(0, hyphen).some((character) => character !== '-');
    line.push(next.splice(0, endsAtHyphen ? hyphen + 1 : room));
  }
  if (line.length === 0) return [next];
  chunks.push(next);
  return line;
}

function isBlank(chunk: string[] | undefined): boolean {
  return chunk?.every((character) => strip(character, null) === '') ?? false;
}
