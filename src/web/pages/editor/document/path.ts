import type { Problem } from '../../../../core/refusal.ts';

export type Path = Problem['path'];

/** Both as `formatPath` writes them, which is how the server names a place. */
export function isWithin(place: string, outer: string): boolean {
  return place.startsWith(outer) && ['', '.', '['].includes(place.charAt(outer.length));
}
