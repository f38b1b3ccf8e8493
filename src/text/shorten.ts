/** Keeps the start of a text, within `limit` UTF-16 units and without splitting a character. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Keeps the end of a text, where a failing command prints its reason. */
export function keepEnd(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `…${text.slice(text.length - limit + 1).replace(/^[\uDC00-\uDFFF]/, '')}`;
}
