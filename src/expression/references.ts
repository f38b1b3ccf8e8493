import { nested, resetBudget } from './budget.ts';
import { usesPlaceholder } from './placeholders.ts';
import { hasMarkup, parseExpression, parseTemplate } from './syntax/parse.ts';
import { type Expression, type Key, operandsOf, type Statement, type Target } from './syntax/tree.ts';

/** A name of the scope that an expression reads. */
export interface Reference {
  /** The part that is known before running: `['steps', 'a', 'stdout']`, or `['steps']` for `steps[x]`. */
  path: readonly string[];
  /** The path is directly under `is defined`, `is undefined` or `default()`, so its end may be missing. */
  guarded: boolean;
}

/** The names that `for` and `set` have bound, innermost block first. */
type Bound = readonly [Set<string>, ...Set<string>[]];

export function referencesOfExpression(expression: string): Reference[] {
  resetBudget();
  return inExpression(parseExpression(expression), [new Set()]);
}

export function referencesOfTemplate(template: string): Reference[] {
  resetBudget();
  return hasMarkup(template) ? inStatement(parseTemplate(template), [new Set()]) : [];
}

function inStatement(node: Statement | null, bound: Bound): Reference[] {
  if (!node) return [];
  switch (node.typename) {
    case 'NodeList':
      return node.children.flatMap((child) => inStatement(child, bound));
    case 'Output': {
      const [child] = node.children;
      return child.typename === 'Print' ? inExpression(child.value, bound) : [];
    }
    case 'If':
      return [
        ...inExpression(node.cond, bound),
        ...inStatement(node.body, bound),
        ...inStatement(node.else_, bound),
      ];
    case 'SetAttribute':
      return [node.owner, node.value].flatMap((operand) => inExpression(operand, bound));
    case 'For': {
      const names = namesOf(node.target);
      return [
        ...inExpression(node.items, bound),
        ...(node.cond ? inExpression(node.cond, [new Set(names), ...bound]) : []),
        ...inStatement(node.body, [new Set([...names, 'loop']), ...bound]),
        ...inStatement(node.else_, [new Set(), ...bound]),
      ];
    }
    default: {
      const found =
        node.typename === 'Set'
          ? inExpression(node.value, bound)
          : inStatement(node.body, [new Set(), ...bound]);
      for (const name of namesOf(node.target)) bound[0].add(name);
      return found;
    }
  }
}

function namesOf(target: Target): string[] {
  return typeof target === 'string' ? [target] : target.flatMap(namesOf);
}

function inExpression(node: Expression, bound: Bound, guarded = false): Reference[] {
  return nested(() => {
    const [root, keys] = node.typename === 'Lookup' ? [node.target, node.keys] : [node, []];
    if (root.typename !== 'Symbol') {
      const guards = (node.typename === 'Filter' || node.typename === 'Test') && node.builtin.takesUndefined;
      return operandsOf(node).flatMap((operand, i) => inExpression(operand, bound, guards && i === 0));
    }
    const inKeys = keys.flatMap((key) => inExpression(key.value, bound));
    if (bound.some((names) => names.has(root.value))) return inKeys;
    const known = staticKeys(keys);
    return [{ path: [root.value, ...known], guarded: guarded && known.length === keys.length }, ...inKeys];
  });
}

function staticKeys(keys: readonly Key[]): string[] {
  const known: string[] = [];
  for (const { value: node } of keys) {
    if (node.typename !== 'Literal' || typeof node.value === 'object') break;
    const key = String(node.value);
    if (usesPlaceholder(key, 'item') || usesPlaceholder(key, 'index')) break;
    known.push(key);
  }
  return known;
}
