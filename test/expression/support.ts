import { ExpressionError, renderText, type Scope } from '../../src/expression/index.ts';

export const scopeOf = (names = {}, placeholders?): Scope => ({
  names,
  now: Date.parse('2027-03-01T09:00:00Z'),
  placeholders,
});

/** The error that a call throws. Anything but an `ExpressionError` is a fault of ours, and fails the test. */
export function failureOf(call: () => unknown): ExpressionError | undefined {
  try {
    call();
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

/** A template's text, or null when it is refused. */
export function answerOf(template: string, names): string | null {
  let text: string | null = null;
  failureOf(() => {
    text = renderText(template, scopeOf(names));
  });
  return text;
}
