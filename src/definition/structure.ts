import type { Problem } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { LIMITS } from './limits.ts';

/** What a schema must never be given: nesting that overflows its stack, and a key that it drops unseen. */
export function structureProblems(value: unknown): Problem[] {
  const problems: Problem[] = [];
  const path: (string | number)[] = [];
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null) return;
    if (path.length >= LIMITS.nesting) {
      problems.push({ path: [...path], message: msg('definition.tooDeep', { limit: LIMITS.nesting }) });
      return;
    }
    for (const [key, child] of Array.isArray(node) ? node.entries() : Object.entries(node)) {
      path.push(key);
      if (key === '__proto__') problems.push({ path: [...path], message: msg('definition.reservedKey') });
      visit(child);
      path.pop();
    }
  };
  visit(value);
  return problems;
}
