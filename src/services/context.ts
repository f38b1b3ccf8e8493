import type { Actor, Role, Surface } from '../core/actor.ts';
import type { Clock } from '../core/clock.ts';
import type { Records } from '../store/records.ts';

export const DEFAULT_PROJECT = 'default';

/** Who asks, through what, and in which project. It carries no person's role: that is read at each act. */
export interface Caller {
  actor: Actor;
  surface: Surface;
  project: string;
  /** The token that they came with: it works in one project, and a program's has a role of its own. */
  token?: { id: string; project: string; role?: Role };
  /** A guest, or someone of another workspace. No default role covers them. */
  isOutsider?: boolean;
}

export interface Context extends Records {
  clock: Clock;
  publicUrl: string;
  maxCommandTimeoutSeconds: number;
}

export interface Page<Item> {
  items: Item[];
  /** The cursor of the next page, if there is one. */
  next?: string;
}

/** `found` holds one item more than the page does, if there is more. */
export function pageOf<Item>(found: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { items: found.slice(0, limit), next: last && cursorOf(last) };
}
