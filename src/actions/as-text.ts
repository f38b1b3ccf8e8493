import type { Json } from '../core/json.ts';

/** For places that carry only text, such as a header or an environment variable. Anything else goes as JSON. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
