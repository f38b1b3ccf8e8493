import type { Json } from '../core/json.ts';

const encoder = new TextEncoder();
const NOT_ASCII = /[\u0080-\uffff]/;

export function bytesOf(text: string): number {
  return NOT_ASCII.test(text) ? encoder.encode(text).length : text.length;
}

export function charactersOf(text: string): number {
  return [...text].length;
}

export function valuesIn(value: Json): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((sum: number, item) => sum + valuesIn(item), 1);
}
