import { isJsonObject, type Json, own } from '../../../../core/json.ts';
import type { Problem } from '../../../../core/refusal.ts';

export type Path = Problem['path'];

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce((value, part) => {
    if (Array.isArray(value)) return typeof part === 'number' ? value[part] : undefined;
    return isJsonObject(value) ? own(value, String(part)) : undefined;
  }, root);
}

/** Both as `formatPath` writes them, which is how the server names a place. */
export function isWithin(place: string, outer: string): boolean {
  return place.startsWith(outer) && ['', '.', '['].includes(place.charAt(outer.length));
}
