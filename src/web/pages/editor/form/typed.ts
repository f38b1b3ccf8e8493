import type { Json } from '../../../../core/json.ts';

/** A number where the text is exactly one; otherwise the text, so that nothing half typed is lost. */
export function numberFrom(typed: string): number | string {
  const plain = typed.normalize('NFKC').trim();
  return String(Number(plain)) === plain && Number.isFinite(Number(plain)) ? Number(plain) : typed;
}

/** As in YAML, `5` and `true` are a number and a boolean, and quotes make them text. */
export function scalarFrom(typed: string): string | number | boolean {
  const quoted = /^"(.*)"$/.exec(typed)?.[1];
  if (quoted !== undefined && typeof scalarFrom(quoted) !== 'string') return quoted;
  if (typed === 'true' || typed === 'false') return typed === 'true';
  return String(numberFrom(typed)) === typed ? numberFrom(typed) : typed;
}

export function scalarText(value: Json | undefined): string {
  return typeof value === 'string' && typeof scalarFrom(value) !== 'string' ? `"${value}"` : plainText(value);
}

export function plainText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function unusedName(stem: string, taken: readonly string[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}
