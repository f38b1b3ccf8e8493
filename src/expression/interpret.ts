import { type JsonObject, own } from '../core/json.ts';
import { msg } from '../text/message.ts';
import { chargeText, joinWithin, nested } from './budget.ts';
import { type Arguments, invoke } from './library/builtin.ts';
import { callMethod } from './library/methods.ts';
import { type Placeholders, splitAtPlaceholders } from './placeholders.ts';
import { calculate, changeNumber } from './python/arithmetic.ts';
import { dictOf, isTrue, slice } from './python/collections.ts';
import { compare } from './python/compare.ts';
import { describePath, explainMissing, lookUp } from './python/lookup.ts';
import { str } from './python/print.ts';
import { defined, NO_ELSE, present, tuple, Undefined, type Value } from './python/values.ts';
import type { Expression, Lookup, Signature } from './syntax/tree.ts';

export interface Scope {
  names: JsonObject;
  /** Milliseconds since the epoch, for `now()`. */
  now: number;
  placeholders?: Placeholders;
}

/** The scope, and the names that `for` and `set` have bound over it. */
export interface Frame {
  scope: Scope;
  bound?: Map<string, Value>;
  outer?: Frame;
}

/** The result may be undefined: what uses it decides whether that is a fault. */
export function interpret(node: Expression, frame: Frame): Value {
  return nested(() => compute(node, frame));
}

function compute(node: Expression, frame: Frame): Value {
  const of = (operand: Expression): Value => interpret(operand, frame);
  switch (node.typename) {
    case 'Literal':
      return typeof node.value === 'string' ? fillLiteral(node.value, frame.scope) : node.value;
    case 'Symbol':
      return readName(node.value, frame);
    case 'Lookup':
      return followKeys(node, frame);
    case 'Slice':
      return slice(of(node.target), node.bounds.map(of));
    case 'List':
      return node.children.map((child) => present(of(child)));
    case 'Tuple':
      return tuple(node.children.map((child) => present(of(child))));
    case 'Dict':
      return dictOf(node.pairs.map(([key, value]) => [of(key), present(of(value))]));
    case 'Concat':
      return joinWithin(node.children, '', (child) => str(of(child)));
    case 'And':
    case 'Or': {
      const left = of(node.left);
      return isTrue(left) === (node.typename === 'Or') ? left : of(node.right);
    }
    case 'Not':
      return !isTrue(of(node.target));
    case 'Neg':
    case 'Pos':
      return changeNumber(of(node.target), (number) => (node.typename === 'Neg' ? -number : number));
    case 'Pow':
    case 'Arithmetic':
      return calculate(
        'operator' in node ? node.operator : '**',
        defined(of(node.left)),
        defined(of(node.right)),
      );
    case 'Compare': {
      let right = defined(of(node.first));
      return node.rest.every(([operator, operand]) => {
        const left = right;
        right = of(operand);
        return compare(operator, left, right);
      });
    }
    case 'InlineIf':
      if (isTrue(of(node.cond))) return of(node.body);
      return node.else_ ? of(node.else_) : NO_ELSE;
    case 'Filter':
    case 'Test':
      return invoke(node.name, node.builtin, of(node.target), argumentsOf(node.args, frame));
    case 'Method':
      return callMethod(node.name, defined(of(node.target)), argumentsOf(node.args, frame));
    case 'Call':
      return invoke(node.name, node.builtin, frame.scope.now, argumentsOf(node.args, frame));
  }
}

function argumentsOf({ positional, named }: Signature, frame: Frame): Arguments {
  return {
    positional: positional.map((argument) => interpret(argument, frame)),
    named: named.map(([name, argument]) => [name, interpret(argument, frame)]),
  };
}

function fillLiteral(text: string, { placeholders }: Scope): string {
  if (!placeholders) return text;
  chargeText(text.length);
  return text.includes('{')
    ? joinWithin(splitAtPlaceholders(text, placeholders), '', (part) => part.text)
    : text;
}

function readName(name: string, frame: Frame): Value {
  for (let inner: Frame | undefined = frame; inner; inner = inner.outer) {
    const value = inner.bound?.get(name);
    if (value !== undefined) return value;
  }
  const { names } = frame.scope;
  const value = own(names, name);
  return value === undefined ? new Undefined(() => explainMissing([name], names), [name]) : value;
}

function isBound(name: string, frame: Frame | undefined): boolean {
  return frame !== undefined && (frame.bound?.has(name) || isBound(name, frame.outer));
}

function followKeys({ target, keys }: Lookup, frame: Frame): Value {
  const root = target.typename === 'Symbol' ? target.value : undefined;
  const path: Value[] = root ? [root] : [];
  let value = interpret(target, frame);
  for (const { value: keyNode, hyphenated } of keys) {
    const owner = defined(value);
    const key = interpret(keyNode, frame);
    const found = lookUp(owner, key);
    path.push(key);
    if (found !== undefined) value = found;
    else {
      const missing = [...path];
      const explain = hyphenated
        ? () => msg('expression.hyphen', { parent: describePath(missing.slice(0, -1)), name: hyphenated })
        : () => explainMissing(missing, owner);
      value = new Undefined(explain, root && !isBound(root, frame) ? missing.map(str) : undefined);
    }
  }
  return value;
}
