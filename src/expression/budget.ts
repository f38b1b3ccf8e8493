import { fail } from './error.ts';

export const MAX_SOURCE_LENGTH = 100_000;
export const MAX_SYNTAX_DEPTH = 100;
/** The characters of a string, or the items of a list, that an expression may build: any output, printed as JSON. */
const MAX_SIZE = 4 * 2 ** 20;
/** A result may pass on anything that the scope holds. */
const MAX_RESULT_SIZE = 8 * 2 ** 20;
const MAX_STEPS = 5_000_000;
const MAX_DEPTH = 300;
const CHARACTERS_PER_STEP = 16;

// Evaluation is synchronous and never re-entered, so one meter serves every call.
const meter = { field: 0, steps: 0, depth: 0, resultSize: 0 };

export function resetBudget(): void {
  meter.field++;
  meter.steps = 0;
  meter.resultSize = 0;
}

/** For what a loop asks of one value again and again. Each field pays anew, so its cost never depends on another. */
export function oncePerField<Key extends object, Result>(work: (key: Key) => Result): (key: Key) => Result {
  let known = { field: -1, results: new WeakMap<Key, Result>() };
  return (key) => {
    if (known.field !== meter.field) known = { field: meter.field, results: new WeakMap() };
    const result = known.results.get(key) ?? work(key);
    known.results.set(key, result);
    return result;
  };
}

export function charge(steps: number): void {
  meter.steps += steps;
  if (meter.steps > MAX_STEPS) fail('expression.tooMuchWork');
}

/** The price of one native pass over a text. */
export function chargeText(length: number): void {
  charge(1 + length / CHARACTERS_PER_STEP);
}

/** At worst, a native search compares much of a long `wanted` at every place of the text. */
export function chargeSearch(text: string, wanted: string): void {
  chargeText(text.length + Math.max(text.length - wanted.length, 0) * Math.floor(wanted.length / 32));
}

export function chargeResult(size: number): void {
  meter.resultSize += size;
  if (meter.resultSize > MAX_RESULT_SIZE) fail('expression.tooLarge', { limit: MAX_RESULT_SIZE });
}

/** Call it before building. What is made from a larger value of the scope may be as large as that. */
export function checkSize(size: number, sourceSize = 0): void {
  if (size > MAX_SIZE && size > sourceSize) fail('expression.tooLarge', { limit: MAX_SIZE });
}

/** Goes one level down into a tree or a value. */
export function nested<Result>(work: () => Result): Result {
  charge(2);
  if (meter.depth >= MAX_DEPTH) fail('expression.tooDeep', { limit: MAX_DEPTH });
  meter.depth++;
  try {
    return work();
  } finally {
    meter.depth--;
  }
}

/** Joins texts as they are made, so that too many are refused before they fill the memory. */
export function joinWithin<Item>(
  items: readonly Item[],
  separator: string,
  textOf: (item: Item) => string,
): string {
  let size = -separator.length;
  const texts = items.map((item) => {
    const text = textOf(item);
    size += text.length + separator.length;
    checkSize(size);
    chargeText(text.length + separator.length);
    return text;
  });
  return texts.join(separator);
}
