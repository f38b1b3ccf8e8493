import { isJsonObject, type Json, own } from '../core/json.ts';
import type { Problem } from '../core/refusal.ts';

/** What is at the place that a problem names. */
export function valueAt<Root>(root: Root, path: Problem['path']): Root | Json | undefined {
  return path.reduce((value: Root | Json | undefined, part) => {
    if (Array.isArray(value)) return typeof part === 'number' ? value[part] : undefined;
    return isJsonObject(value) ? own(value, String(part)) : undefined;
  }, root);
}
