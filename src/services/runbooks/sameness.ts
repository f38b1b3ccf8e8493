/**
 * For parsed definitions and their parts. The schema has put its own fields in one order. The order of the maps
 * that an author wrote counts: `vars` are set one after another, and each may read those before it.
 */
export function isSameInOrder(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
