/** Whether a value is known only at run time: it holds Jinja2, or a loop's `{item}` or `{index}`. */
export function isTemplated(value: unknown): boolean {
  return typeof value === 'string' && /\{[{%#]|\{(item|index)\}/.test(value);
}
