import type { Builtin } from '../library/builtin.ts';
import type { Value } from '../python/values.ts';

// Nodes that nunjucks builds keep its names and fields. The others are ours, in the same style.

export type Arithmetic = '+' | '-' | '*' | '/' | '//' | '%';
export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export interface Signature {
  positional: Expression[];
  named: [string, Expression][];
}

export interface Key {
  value: Expression;
  /** `content-type` for the `content` of `headers.content-type`, which is a subtraction. */
  hyphenated?: string;
}

export interface Lookup {
  typename: 'Lookup';
  target: Expression;
  keys: Key[];
}

export interface Application {
  typename: 'Filter' | 'Test';
  name: string;
  builtin: Builtin;
  target: Expression;
  args: Signature;
}

export type Expression =
  | { typename: 'Literal'; value: Value }
  | { typename: 'Symbol'; value: string }
  | { typename: 'List' | 'Tuple' | 'Concat'; children: Expression[] }
  | { typename: 'Dict'; pairs: [Expression, Expression][] }
  | { typename: 'And' | 'Or' | 'Pow'; left: Expression; right: Expression }
  | { typename: 'Arithmetic'; operator: Arithmetic; left: Expression; right: Expression }
  | { typename: 'Not' | 'Neg' | 'Pos'; target: Expression }
  | { typename: 'Compare'; first: Expression; rest: [Comparison, Expression][] }
  | { typename: 'InlineIf'; cond: Expression; body: Expression; else_: Expression | null }
  | { typename: 'Slice'; target: Expression; bounds: Expression[] }
  | { typename: 'Method'; name: string; target: Expression; args: Signature }
  | { typename: 'Call'; name: string; builtin: Builtin; args: Signature }
  | Lookup
  | Application;

/** What `for` and `set` assign to: a name, or names to unpack into. */
export type Target = string | Target[];

export interface Print {
  typename: 'Print';
  value: Expression;
  /** The whole `{{ … }}` as written. */
  source: string;
}

export interface For {
  typename: 'For';
  target: Target;
  items: Expression;
  cond: Expression | null;
  body: Body;
  else_: Body | null;
}

export interface Body {
  typename: 'NodeList';
  children: Statement[];
}

export type Statement =
  | { typename: 'Output'; children: [Print | { typename: 'TemplateData'; value: string }] }
  | { typename: 'If'; cond: Expression; body: Body; else_: Statement | null }
  | { typename: 'Set'; target: Target; value: Expression }
  | { typename: 'SetAttribute'; owner: Expression; attribute: string; value: Expression }
  | { typename: 'Capture'; target: Target; body: Body }
  | For
  | Body;

export function operandsOf(node: Expression): Expression[] {
  switch (node.typename) {
    case 'Literal':
    case 'Symbol':
      return [];
    case 'Dict':
      return node.pairs.flat();
    case 'Compare':
      return [node.first, ...node.rest.map(([, operand]) => operand)];
    case 'InlineIf':
      return [node.body, node.cond, ...(node.else_ ? [node.else_] : [])];
    case 'Slice':
      return [node.target, ...node.bounds];
    case 'Lookup':
      return [node.target, ...node.keys.map((key) => key.value)];
    case 'Call':
      return argumentsOf(node.args);
    default:
      if ('children' in node) return node.children;
      if ('left' in node) return [node.left, node.right];
      return [node.target, ...('args' in node ? argumentsOf(node.args) : [])];
  }
}

function argumentsOf({ positional, named }: Signature): Expression[] {
  return [...positional, ...named.map(([, value]) => value)];
}
